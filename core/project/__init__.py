"""The project, and all that follows from it without loading data or TensorFlow."""
