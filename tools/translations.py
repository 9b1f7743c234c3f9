"""Bring resources/translations up to date with the source: new texts are added untranslated, old ones go."""

import ast
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

import polib

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "resources" / "translations"


def texts() -> Iterator[tuple[str, str]]:
    """Every text that a user can see, with its plural if it has one."""
    for source in sorted(path for package in ("core", "gui") for path in (ROOT / package).rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(source.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            literals = [each.value for each in call.args[:2] if isinstance(each, ast.Constant)]
            if literals and getattr(call.func, "id", "") in ("_", "N_", "ngettext"):
                yield literals[0], "".join(literals[1:])
    for example in sorted((ROOT / "resources" / "examples").glob("*.toml")):
        fields = tomllib.loads(example.read_text("utf-8"))
        yield from ((fields[name], "") for name in ("title", "about"))


def update(path: Path) -> list[str]:
    catalog = polib.pofile(str(path), wrapwidth=0)
    known = {(entry.msgid, entry.msgid_plural): entry for entry in catalog}
    catalog[:] = [
        known.get((text, plural))
        or polib.POEntry(msgid=text, msgid_plural=plural, msgstr_plural={0: "", 1: ""} if plural else {})
        for text, plural in dict.fromkeys(texts())
    ]
    catalog.save(newline="\n")
    return [entry.msgid for entry in catalog.untranslated_entries()]


if __name__ == "__main__":
    missing = [f"{path.name}: {text}" for path in sorted(FOLDER.glob("*.po")) for text in update(path)]
    print("\n".join(missing) or "Everything is translated.")
    sys.exit(bool(missing))
