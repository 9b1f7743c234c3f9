"""A small and a large made-up input of every kind of data, for `bench_waits`. Each comes from its seed."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from PIL import Image

from core.arrays import Array
from core.data.handwriting.strokes import Drawing, write_strokes

_SYLLABLES = [start + end for start in "bcdfglmnprstvz" for end in ("a", "e", "i", "o", "u", "ão", "er")]
_ROWS_AT_ONCE = 50_000


def _words(rng: Generator, count: int, fewest_syllables: int = 1) -> list[str]:
    syllables = np.array(_SYLLABLES, object)[rng.integers(len(_SYLLABLES), size=(count, 5))]
    syllables[np.arange(5) >= rng.integers(fewest_syllables, 6, (count, 1))] = ""
    return list(syllables.sum(axis=1))


def _prose(rng: Generator, shape: tuple[int, int]) -> Array:
    """Words, of which a few are common and most are rare, as in a language."""
    chances = 1 / np.arange(1, 20_001)
    return rng.choice(np.array(_words(rng, len(chances)), object), shape, p=chances / chances.sum())


def _written(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def table(rng: Generator, stem: Path, rows: int) -> Path:
    """47 measurements with 1% gaps, a whole number, a category and a class."""
    measurements = np.array([b"%.4f," % each for each in np.sort(rng.normal(50, 20, 99_000))] + [b","] * 1000)
    ages = np.array([b"%d," % age for age in range(18, 90)])
    cities = np.array([city.encode() for city in ("São Paulo,", "Recife,", "Belém,")])
    with (path := stem.with_suffix(".csv")).open("wb") as file:
        file.write(b"".join(b"x%d," % column for column in range(47)) + b"age,city,label\n")
        for first in range(0, rows, _ROWS_AT_ONCE):
            count = min(_ROWS_AT_ONCE, rows - first)
            drawn = rng.integers(len(measurements), size=(count, 47))
            labels = np.where(drawn[:, :3].mean(axis=1) > 50_000, b"yes\n", b"no\n")
            cells = [measurements[drawn], rng.choice(ages, count), rng.choice(cities, count), labels]
            file.write(np.column_stack(cells).tobytes().translate(None, b"\0"))
    return path


def _scenes(rng: Generator, labels: Array, channels: int) -> Array:
    """Coarse pictures of 7×7, which resemble the others of their class."""
    typical = rng.integers(100, size=(labels.max() + 1, 7, 7, channels), dtype=np.uint8)
    return np.asarray(typical[labels] + rng.integers(156, size=(len(labels), 7, 7, channels), dtype=np.uint8))


def arrays(rng: Generator, stem: Path, count: int) -> Path:
    labels = np.arange(count) % 10
    pictures = _scenes(rng, labels, 1)[..., 0].repeat(4, axis=1).repeat(4, axis=2)
    np.savez(path := stem.with_suffix(".npz"), x=pictures, y=labels)
    return path


def photos(rng: Generator, stem: Path, count: int) -> Path:
    labels, grain = np.arange(count) % 5, rng.integers(8, size=(480, 640, 3), dtype=np.uint8)
    for place, (label, scene) in enumerate(zip(labels, _scenes(rng, labels, 3), strict=True)):
        (folder := stem / f"class {label}").mkdir(parents=True, exist_ok=True)
        photo = np.asarray(Image.fromarray(scene).resize((640, 480), Image.Resampling.BILINEAR))
        Image.fromarray(photo ^ grain).save(folder / f"{rng.bytes(6).hex()}-{place}.jpg", quality=85)
    return stem


def strokes(rng: Generator, stem: Path, count: int) -> Path:
    """Ten symbols of two strokes."""
    symbols = 100 + rng.normal(0, 8, (10, 2, 20, 2)).cumsum(axis=2)
    drawn = symbols[np.arange(count) % 10] + rng.normal(0, 2, (count, 2, 20, 2)).cumsum(axis=2)
    drawings = tuple(
        Drawing(label=f"symbol {place % 10}", strokes=tuple(tuple(map(tuple, line)) for line in lines))
        for place, lines in enumerate(drawn.round(1).tolist())
    )
    write_strokes(path := stem.with_suffix(".jsonl"), drawings)
    return path


def book(rng: Generator, stem: Path, characters: int) -> Path:
    lines = [" ".join(words).capitalize() + "." for words in _prose(rng, (characters // 75, 10)).tolist()]
    return _written(stem.with_suffix(".txt"), lines)


def names(rng: Generator, stem: Path, count: int) -> Path:
    return _written(stem.with_suffix(".txt"), [word.capitalize() for word in _words(rng, count, 3)])


def messages(rng: Generator, stem: Path, count: int) -> Path:
    texts = [" ".join(words[: 4 + row % 12]) for row, words in enumerate(_prose(rng, (count, 15)).tolist())]
    rows = [f"{text},{'spam' if text.count('a') > text.count('i') else 'ham'}" for text in texts]
    return _written(stem.with_suffix(".csv"), ["message,kind", *rows])


def series(rng: Generator, stem: Path, count: int) -> Path:
    hours = np.arange(count)
    times = (np.datetime64("2000-01-01T00:00") + hours * 60).astype(str)
    values = 20 + 5 * np.sin(hours * np.pi / 12) + rng.normal(0, 1, count)
    rows = [f"{time},{value:.2f}" for time, value in zip(times.tolist(), values.tolist(), strict=True)]
    return _written(stem.with_suffix(".csv"), ["time,temperature", *rows])


class Recipe(NamedTuple):
    write: Callable[[Generator, Path, int], Path]
    unit: str
    small: int
    large: int


RECIPES = {
    "table": Recipe(table, "rows of 50 columns", 1000, 50_000),
    "long table": Recipe(table, "rows of 50 columns", 10_000, 1_000_000),
    "arrays": Recipe(arrays, "grey pictures of 28×28", 1000, 20_000),
    "photos": Recipe(photos, "JPEGs of 640×480", 100, 500),
    "strokes": Recipe(strokes, "drawings", 200, 10_000),
    "book": Recipe(book, "characters", 50_000, 250_000),
    "long book": Recipe(book, "characters", 1_000_000, 10_000_000),
    "names": Recipe(names, "names", 2000, 1_000_000),
    "messages": Recipe(messages, "messages", 1000, 20_000),
    "series": Recipe(series, "hours", 1000, 100_000),
}
