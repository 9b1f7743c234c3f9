"""Handwriting: pen strokes, scans, and preparing both as MNIST was prepared."""
