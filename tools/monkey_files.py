"""Small made-up files of every kind of data, for the monkey to bring in."""

import random
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from core.data.handwriting.strokes import Drawing, write_strokes
from tools.videos import scene, write_video

_SYLLABLES = ("ba", "ca", "ção", "di", "fe", "go", "lu", "mã", "ni", "pé")
_COLOURS = ((220, 30, 30), (30, 30, 220), (30, 200, 30))
_SYMBOLS = {
    "plus": [[(50, 20), (50, 80)], [(20, 50), (80, 50)]],
    "roof": [[(20, 80), (50, 20), (80, 80)]],
    "R&D <b>": [[(20, 20), (80, 20), (80, 80), (20, 80), (20, 20)]],
}


def _words(rng: random.Random, count: int, syllables: tuple[str, ...] = _SYLLABLES) -> list[str]:
    return ["".join(rng.choices(syllables, k=rng.randint(1, 4))) for _word in range(count)]


def _date(day: int) -> str:
    return f"2024-{1 + day // 28:02}-{1 + day % 28:02}"


def _written(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines), "utf-8")
    return path


def table(rng: random.Random, stem: Path) -> Path:
    """With dates, subjects and gaps, so that every way of splitting applies."""
    colours = ["red", "blue", ""]
    rows = [
        f"{_date(row)},s{row % 15},{rng.choice(colours)},{rng.gauss(row % 2, 1):.3f},{'AB'[row % 2]}"
        for row in range(60)
    ]
    return _written(stem.with_suffix(".csv"), ["date,student,colour,size,grade", *rows])


def series(rng: random.Random, stem: Path) -> Path:
    days = [day for day in range(rng.choice([40, 300])) if rng.random() < 0.97]
    rows = [f"{_date(day)},{rng.gauss(day / 10 + day % 7, 1):.2f}" for day in days]
    return _written(stem.with_suffix(".csv"), ["date,price", *rows])


def messages(rng: random.Random, stem: Path) -> Path:
    rows = [f"{' '.join(_words(rng, 6, _SYLLABLES[row % 2 :: 2]))},{'AB'[row % 2]}" for row in range(120)]
    return _written(stem.with_suffix(".csv"), ["message,kind", *rows])


def book(rng: random.Random, stem: Path) -> Path:
    lines = [" ".join(_words(rng, 12)).capitalize() + rng.choice(".!😀") for _line in range(60)]
    return _written(stem.with_suffix(".txt"), lines)


def names(rng: random.Random, stem: Path) -> Path:
    return _written(stem.with_suffix(".txt"), [word.capitalize() for word in _words(rng, 300)])


def symbols(rng: random.Random, stem: Path) -> Path:
    drawings = tuple(
        Drawing(
            label=name,
            strokes=tuple(
                tuple((x + rng.randint(-6, 6), y + rng.randint(-6, 6)) for x, y in stroke)
                for stroke in strokes
            ),
        )
        for name, strokes in rng.sample(sorted(_SYMBOLS.items()), 2) * 4
    )
    write_strokes(path := stem.with_suffix(".jsonl"), drawings)
    return path


def video(rng: random.Random, stem: Path) -> Path:
    """Each has a name of its own, since an earlier one may still be playing."""
    place = rng.randrange(10**6)
    return write_video(stem.with_name(f"video-{place}.avi"), scene(rng.choice(_COLOURS), place))


def photo(rng: random.Random, stem: Path) -> Path:
    frame = scene(rng.choice(_COLOURS), rng.randrange(10**6), count=1)[0]
    Image.fromarray(frame).save(path := stem.with_suffix(".png"))
    return path


DATA: tuple[Callable[[random.Random, Path], Path], ...] = (
    table,
    table,
    series,
    messages,
    book,
    names,
    symbols,
)
