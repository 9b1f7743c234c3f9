"""The arithmetic that the Inside tab writes out. Plain NumPy, on numbers that came from Keras."""
