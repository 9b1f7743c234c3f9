"""A network for points, drawn with a map of the plane for each input and neuron."""
