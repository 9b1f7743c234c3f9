import sys
from pathlib import Path

from core.files.keras import model_process
from core.paths import own_command

SLOW_START = """
import runpy, sys, time
time.sleep(3)
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def test_a_slow_start_does_not_count_against_the_file(monkeypatch):
    monkeypatch.setattr(model_process, "SECONDS", 2.5)
    monkeypatch.setattr(
        model_process, "own_command", lambda: [sys.executable, "-c", SLOW_START, own_command()[1]]
    )
    with (Path(__file__).parent / "keras2" / "iris.h5").open("rb") as file:
        assert isinstance(model_process.read_apart(file), model_process.ModelFile)
