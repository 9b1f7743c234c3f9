"""TensorFlow and Keras. The engine takes them from here, so that they are always set up first."""

from core.engine.startup import load

load()

import keras  # noqa: E402
import tensorflow as tf  # noqa: E402

__all__ = ["keras", "tf"]
