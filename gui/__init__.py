"""The window. It imports no TensorFlow; the worker thread alone calls `core.engine`."""
