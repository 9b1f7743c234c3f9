"""Texts and series: data that comes in order."""
