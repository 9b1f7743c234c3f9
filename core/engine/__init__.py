"""The only code that imports TensorFlow or Keras. One thread at a time may use it."""
