"""Which networks the shortcuts serve. Every other one takes the general path, through Keras alone."""

import logging
from collections.abc import Sequence
from importlib import import_module
from operator import attrgetter

from core.engine.fast.optimizers import FUSED
from core.engine.libraries import keras, tf
from core.project.stages import Stage, unfolded

# The kinds, and the options of each, that the shortcuts were written for and are tested on.
_KERNEL = {"activation", "use_bias", "kernel_regularizer", "kernel_initializer"}
_POOL = {"pool_size", "strides", "padding"}
_RECURRENT = {"units", "return_sequences"}
_KINDS: dict[str, set[str]] = {
    "Dense": {"units", *_KERNEL},
    "Conv2D": {"filters", "kernel_size", "strides", "padding", *_KERNEL},
    "MaxPooling2D": _POOL,
    "AveragePooling2D": _POOL,
    "GlobalAveragePooling2D": set(),
    "Flatten": set(),
    "Reshape": {"target_shape"},
    "UpSampling2D": {"size"},
    "Conv2DTranspose": {"filters", "kernel_size", "strides", "padding", *_KERNEL},
    "Dropout": {"rate"},
    "BatchNormalization": {"momentum", "epsilon"},
    "Activation": {"activation"},
    "LeakyReLU": {"negative_slope"},
    "ZeroPadding2D": {"padding"},
    "Embedding": {"input_dim", "output_dim"},
    "Conv1D": {"filters", "kernel_size", "strides", "padding", *_KERNEL},
    "MaxPooling1D": _POOL,
    "GlobalMaxPooling1D": set(),
    "GlobalAveragePooling1D": set(),
    "SimpleRNN": _RECURRENT,
    "GRU": _RECURRENT,
    "LSTM": _RECURRENT,
    "LayerNormalization": {"epsilon"},
    # These three are parts of Positions and Transformer.
    "Rescaling": {"scale", "offset"},
    "EinsumDense": {"equation", "output_shape", "kernel_initializer"},
    "MultiHeadAttention": {"num_heads", "key_dim"},
}
_ACTIVATIONS = {"linear", "relu", "leaky_relu", "sigmoid", "tanh", "gelu", "softmax", "threshold"}


def serve(stages: Sequence[Stage], device: str) -> bool:
    return device == "CPU" and all(map(_is_listed, unfolded(stages))) and AVAILABLE


def _is_listed(stage: Stage) -> bool:
    options = stage.layer.keras_options()
    return (
        stage.layer.kind in _KINDS
        and options.keys() <= _KINDS[stage.layer.kind]
        and options.get("activation", "linear") in _ACTIVATIONS
    )


def _has_private_calls() -> bool:
    """Whether TensorFlow and Keras still have all that the shortcuts take from outside their stable API."""
    try:
        attrgetter("optimization_barrier")(import_module("tensorflow.compiler.tf2xla.python.xla"))
        attrgetter("raw_ops.ResourceApplyAdam", "raw_ops.ResourceApplyRMSProp")(tf)
        attrgetter("compat.v1.nn.fused_batch_norm", "__internal__.get_enclosing_xla_context")(tf)
        for name, private in (("Adam", "_momentums"), ("RMSprop", "_velocities")):
            optimizer = FUSED[name]()
            optimizer.build([keras.Variable("zeros", (1,))])
            attrgetter(private, "_velocities", "_get_variable_index")(optimizer)
    except (ImportError, AttributeError) as error:
        logging.getLogger(__name__).warning("Training without the CPU shortcuts: %s", error)
        return False
    return True


AVAILABLE = _has_private_calls()
