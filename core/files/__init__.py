"""The files that LayerLab opens: its own projects, and Keras models."""
