"""The encoder as a TensorFlow graph, in the forms that oneDNN fuses into single operations."""

from functools import lru_cache

import numpy as np

from core.data.pretrained.weights_file import SIDE
from core.engine.encoder import mobilenet
from core.engine.encoder.mobilenet import ActivationName, Convolution, Tensor
from core.engine.libraries import tf
from core.engine.program import Placement, Program
from core.project.layers import Shape

# TensorFlow's value for running each operation in the thread that calls.
IN_THE_CALLER = -1


class _PlainOperations:
    def convolve(
        self, x: Tensor, convolution: Convolution, activation: ActivationName, stride: int
    ) -> Tensor:
        kernel, padding, rim = convolution.kernel, "SAME", len(convolution.kernel) // 2
        if stride > 1 and convolution.is_depthwise:
            # SAME pads both sides equally for a window of even size, which spares a copy of the maps.
            kernel = np.pad(kernel, [(0, 1), (0, 1), (0, 0), (0, 0)])
        elif stride > 1:
            x, padding = tf.pad(x, [(0, 0), (rim, rim), (rim, rim), (0, 0)]), "VALID"
        convolve = tf.raw_ops.DepthwiseConv2dNative if convolution.is_depthwise else tf.raw_ops.Conv2D
        x = convolve(input=x, filter=kernel, strides=[1, stride, stride, 1], padding=padding)
        x = tf.nn.bias_add(x, convolution.bias)
        match activation:
            case "relu":
                return tf.nn.relu(x)
            case "hard_silu":
                return x * (tf.nn.relu6(x + 3) * (1 / 6))
            case "hard_sigmoid":
                return tf.nn.relu6(x + 3) * (1 / 6)
        return x

    def mean(self, x: Tensor) -> Tensor:
        return tf.nn.avg_pool2d(x, x.shape[1:3], 1, "VALID")

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return x + y

    def multiply(self, x: Tensor, y: Tensor) -> Tensor:
        return x * y


def maps_of(photos: Tensor) -> list[Tensor]:
    """`mobilenet.feature_maps` of the middle of photos with values from 0 to 255."""
    _count, height, width, _channels = photos.shape
    top, left = mobilenet.rim_of(height), mobilenet.rim_of(width)
    return maps_of_whole(tf.image.resize(photos[:, top : height - top, left : width - left], (SIDE, SIDE)))


def maps_of_whole(x: Tensor) -> list[Tensor]:
    """For floats that have the network's own size."""
    if x.shape[3] == 1:
        x = tf.concat([x, x, x], 3)
    # Whole lines at a time, because broadcasting over three channels is slow.
    factor, offset = (np.tile(each, SIDE) for each in (mobilenet.PIXEL_FACTOR, mobilenet.PIXEL_OFFSET))
    lines = tf.reshape(x, [-1, 3 * SIDE]) * factor + offset
    return mobilenet.feature_maps(tf.reshape(lines, [-1, SIDE, SIDE, 3]), _PlainOperations())


@lru_cache(maxsize=2)
def last_maps_program(shape: Shape) -> Program:
    """A call keeps to one core, so that several threads can each make their own."""
    signature = [tf.TensorSpec([None, *shape], tf.uint8)]
    placement = Placement(side_by_side=IN_THE_CALLER, threads_each=1)
    return Program(lambda photos: maps_of(photos)[-1:], signature, placement)
