"""Reading Keras model files as plain data, without TensorFlow."""
