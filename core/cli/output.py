"""What every command prints or writes in the same way."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from core.i18n import _
from core.problems import Problem


def print_result(options: Namespace, result: object, lines: Iterable[str]) -> None:
    # Through msgspec, which writes NaN as null; through json, which escapes what a console cannot show.
    print(json.dumps(json.loads(msgspec.json.encode(result))) if options.json else "\n".join(lines))


def tell(options: Namespace, notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr if options.json else sys.stdout)


def progress_bar(title: str = "") -> Any:
    from tqdm import tqdm

    return tqdm(desc=title, total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}", disable=None)


def show_share(bar: Any, share: float) -> None:
    bar.update(int(100 * share) - bar.n)


def require_other(out: Path, given: Path, option: str = "--out") -> None:
    if out.exists() and given.exists() and out.samefile(given):
        raise Problem(
            _("That would overwrite “{name}”.").format(name=given.name),
            _("Give {option} another name.").format(option=option),
        )
