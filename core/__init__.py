"""Everything LayerLab knows and does, with no Qt in it."""

import os

VERSION = "0.2.0"

# Our NumPy products are small, and OpenBLAS's threads would spin on the cores that TensorFlow needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
