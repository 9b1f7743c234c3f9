"""What the command line does around every command."""

import io
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from core.cli import arguments, commands
from core.i18n import number


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["*.png"], ["a.png", "b [1].png"]),
        (["b [1].*", "?.png"], ["b [1].png", "a.png"]),
        (["b [1].png", "*.gif"], ["b [1].png", "*.gif"]),
    ],
)
def test_wildcards_that_no_shell_expanded_are_expanded(tmp_path, monkeypatch, given, expected):
    monkeypatch.chdir(tmp_path)
    for name in ("b [1].png", "a.png", "c.jpg"):
        Path(name).touch()
    taken = []
    monkeypatch.setattr(commands, "predict", lambda options: taken.extend(options.inputs))
    assert arguments.run(["predict", *given], None) == 0
    assert taken == list(map(Path, expected))


def test_redirected_output_on_windows_keeps_signs_and_letters(monkeypatch):
    file = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\n")
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(arguments, "sys", SimpleNamespace(platform="win32", stdout=file, stderr=sys.stderr))
    monkeypatch.setattr(commands, "examples", lambda options: print(number(-35.47), "limão лимон", file=file))
    assert arguments.run(["examples"], None) == 0
    file.flush()
    assert file.buffer.getvalue().decode() == "-35.47 limão лимон\n"
    assert number(-1) == "−1", "the window keeps the real sign"
