"""Made-up prose and names, with enough of a pattern to learn."""

import numpy as np

SYLLABLES = ["ba", "ca", "ção", "di", "fe", "go", "lu", "mã", "ni", "pé", "ra", "so", "tu", "vi"]


def words(count, seed=0, most=3):
    generator = np.random.default_rng(seed)
    return ["".join(generator.choice(SYLLABLES, generator.integers(1, most + 1))) for _ in range(count)]


def prose(count=1000, seed=0):
    found = words(count, seed)
    lines = (" ".join(found[first : first + 10]) for first in range(0, count, 10))
    return "\n".join(
        line.capitalize().replace(" ", ", ", place % 3) + "." for place, line in enumerate(lines)
    )


def names(count=300, seed=0):
    return [word.capitalize() for word in words(count, seed, most=4)]
