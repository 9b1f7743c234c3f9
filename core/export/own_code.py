"""LayerLab's own modules, copied into one folder so that an exported model runs them as the app does.

Those that are reached from a writer's `uses` may import only NumPy, Pillow and the standard library.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from core import VERSION
from core.data.tables.spelling import name_words
from core.export.syntax import Lines, Uses

# A bundle has the source files here too: see tools/packaging/LayerLab.spec.
_ROOT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(r"^( *)from (core(?:\.\w+)*\.(\w+)) import ", re.MULTILINE)
_ABOUT = f'"""How LayerLab {VERSION} prepares an input. These files are copies of its own (MIT licence)."""\n'


def package_name(name: str) -> str:
    """As near to `name` as Python can import."""
    plain = re.sub(r"[^a-z0-9_]", "", "_".join(name_words(name))).lstrip("_")
    return f"model_{plain}" if plain[0].isdigit() else plain


def import_lines(package: str, uses: Uses) -> Lines:
    return sorted(
        f"from {package}.{module.rpartition('.')[2]} import {', '.join(names)}"
        for module, names in uses.items()
    )


def package_files(modules: Iterable[str]) -> dict[str, str]:
    """The text of `modules` and of all that they import from LayerLab, by file name."""
    files, waiting = {"__init__.py": _ABOUT}, list(modules)
    while waiting:
        path = _ROOT.joinpath(*waiting.pop().split(".")).with_suffix(".py")
        if path.name not in files:
            source = path.read_text("utf-8")
            waiting += [found[2] for found in _OWN_IMPORT.finditer(source)]
            files[path.name] = _OWN_IMPORT.sub(r"\1from .\3 import ", source)
    return dict(sorted(files.items()))
