"""Classes that are written in the pictures' own names."""

import re
from collections import Counter
from pathlib import PurePosixPath

from core.data.images.class_folders import names_no_class
from core.data.images.file_names import Names
from core.data.tables.table import FEWEST_IN_CLASS

_TEACHABLE_MACHINE = re.compile(r"(.+)-!-\d+")
_PATTERNS = (
    # cat.1, dog_003, cat (2), great_dane_12 and rain7
    re.compile(r"([^\W\d_]\D*?)[\s._(-]*\d.*"),
    # 12_cat and img_12_cat
    re.compile(r".*\d[\s._-]+([^\W\d_]\D*)"),
    # cat_a3f9
    re.compile(r"([^\W\d_]+)[\s._-].+"),
    # 7_001 and 001_7, where the class is a small number
    re.compile(r"(\d\d?)[\s._-]+\(?\d+\)?"),
    re.compile(r"\D*\d+[\s._-]+(\d\d?)"),
)


def _matches(pattern: re.Pattern[str], pictures: list[Names]) -> dict[Names, str]:
    found = ((names, pattern.fullmatch(PurePosixPath(names[-1]).stem)) for names in pictures)
    return {names: match[1] for names, match in found if match}


def teachable_machine_labels(pictures: list[Names]) -> dict[Names, str]:
    """A .tm project is a zip of pictures called “Class 1-!-0.jpg”."""
    labels = _matches(_TEACHABLE_MACHINE, pictures)
    return labels if len(labels) == len(pictures) else {}


def labels_in_names(pictures: list[Names], needed: int) -> dict[Names, str]:
    """By the pattern that gives a class to the most pictures, if that is at least `needed` of them."""
    best: dict[Names, str] = {}
    best_rank = (needed, -len(pictures))
    for pattern in _PATTERNS:
        labels = _matches(pattern, pictures)
        counts = Counter(labels.values())
        classes = {label for label in counts if not names_no_class(label)}
        sizes = [counts[label] for label in classes if counts[label] >= FEWEST_IN_CLASS]
        # In 7_001, the class is the number that takes fewer values.
        rank = (sum(sizes), -len(sizes) if all(map(str.isdigit, classes)) else 0)
        if len(sizes) > 1 and rank > best_rank:
            best, best_rank = {names: label for names, label in labels.items() if label in classes}, rank
    return best
