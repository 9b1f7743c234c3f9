"""Shortcuts that speed up some kinds of layer on a CPU."""
