"""Guided lessons: their file format, and the goals that are checked against the learner's runs."""
