"""The numbers that a table can hold, and how they are written."""

import numpy as np

# Sums of larger numbers overflow float32. Programs write them for “no data”, so they count as gaps.
LARGEST = 1e30


def category_of(value: float) -> str:
    """How a number is named when its column is used as categories."""
    return np.format_float_positional(shortest(value) + 0, trim="-")


def shortest(value: float) -> float:
    """5.1 for what a float32 5.1 becomes, 5.099999904632568. A number of up to 15 digits stays as it is."""
    value = float(value)
    is_long = float(f"{value:.15g}") != value
    is_single = is_long and abs(value) < 1e38 and float(np.float32(value)) == value
    return float(str(np.float32(value))) if is_single else value
