"""Bringing what an earlier release stored up to today's format."""
