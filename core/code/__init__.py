"""Writing a project as Python that runs without LayerLab. Nothing here imports TensorFlow."""
