"""The encoder as plain Keras layers, for exports. It takes bytes and gives features."""

from typing import Any

from core.data.pretrained.weights_file import SIDE
from core.engine.encoder import mobilenet
from core.engine.encoder.mobilenet import ActivationName, Convolution, Tensor
from core.engine.libraries import keras
from core.files.keras.model_encoder import ENCODER_NAME
from core.project.layers import Shape


class _KerasLayers:
    def convolve(
        self, x: Tensor, convolution: Convolution, activation: ActivationName, stride: int
    ) -> Tensor:
        size, _size, _inputs, filters = convolution.kernel.shape
        if stride > 1:
            x = keras.layers.ZeroPadding2D(size // 2, name=f"{convolution.name}_padding")(x)
        options = {
            "kernel_size": size,
            "strides": stride,
            "padding": "valid" if stride > 1 else "same",
            "activation": activation,
            "name": convolution.name,
        }
        if convolution.is_depthwise:
            layer = keras.layers.DepthwiseConv2D(depthwise_initializer="zeros", **options)
        else:
            layer = keras.layers.Conv2D(filters, kernel_initializer="zeros", **options)
        x = layer(x)
        layer.set_weights([convolution.kernel, convolution.bias])
        return x

    def mean(self, x: Tensor) -> Tensor:
        return keras.layers.GlobalAveragePooling2D(keepdims=True)(x)

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return keras.layers.Add()([x, y])

    def multiply(self, x: Tensor, y: Tensor) -> Tensor:
        return keras.layers.Multiply()([x, y])


def keras_encoder(shape: Shape) -> Any:
    """For pictures of `shape`. Their middle is enlarged, and grey ones get three equal channels."""
    x = photo = keras.Input(shape, name="photo")
    x = keras.layers.Cropping2D((mobilenet.rim_of(shape[0]), mobilenet.rim_of(shape[1])), name="middle")(x)
    x = keras.layers.Resizing(SIDE, SIDE, name="enlarge")(x)
    if shape[2] == 1:
        x = keras.layers.Concatenate(name="colour")([x, x, x])
    x = keras.layers.Rescaling(
        mobilenet.PIXEL_FACTOR.tolist(), mobilenet.PIXEL_OFFSET.tolist(), name="pixels"
    )(x)
    layers = _KerasLayers()
    x = layers.mean(mobilenet.feature_maps(x, layers)[-1])
    x = keras.layers.Flatten(name="hidden")(layers.convolve(x, mobilenet.head(), "hard_silu", 1))
    x = keras.layers.UnitNormalization(name="unit_length")(x)
    x = keras.layers.Rescaling(mobilenet.FEATURE_LENGTH, name="features")(x)
    model = keras.Model(photo, x, name=ENCODER_NAME)
    model.trainable = False
    return model
