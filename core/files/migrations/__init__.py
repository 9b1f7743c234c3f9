"""Bringing what an earlier release stored up to the current format."""
