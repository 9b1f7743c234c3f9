import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.atomic_write import replace_all, replacing, require_writable
from core.problems import Problem

ROOT = Path(__file__).parents[2]
STALLED_SAVE = """
import sys
from pathlib import Path
from core.atomic_write import replacing
with replacing(Path(sys.argv[1])) as file:
    print("writing", flush=True)
    input()
    import os; os._exit(1)
"""


def write_new(file):
    file.write(b"new")


def save(path):
    with replacing(path) as file:
        write_new(file)


def export(path):
    replace_all({path.with_name("first"): write_new, path: write_new})


def held(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").write_bytes(b"old")
    return tmp_path / "old"


@pytest.mark.parametrize("attempt", [save, export, require_writable])
def test_a_read_only_file_is_left_alone(old, attempt):
    old.chmod(0o444)
    with pytest.raises(Problem, match="read-only"):
        attempt(old)
    assert held(old.parent) == {"old": b"old"}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
@pytest.mark.parametrize("attempt", [save, export, require_writable])
def test_a_file_that_is_open_elsewhere_is_named(old, attempt):
    with old.open("rb"), pytest.raises(Problem, match=r"“old”.*another program"):
        attempt(old)
    assert held(old.parent) == {"old": b"old"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
@pytest.mark.parametrize("write", [save, export])
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_file_keeps_its_permissions(old, write, mode):
    old.chmod(mode)
    write(old)
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", mode)


@pytest.mark.parametrize("failing", "abcd")
@pytest.mark.parametrize("step", ["writing", "replacing"])
def test_files_that_belong_together_are_replaced_all_or_none(tmp_path, monkeypatch, failing, step):
    before = {"a": b"old a", "c": b"old c", "d": b"old d"}
    for name, content in before.items():
        (tmp_path / name).write_bytes(content)
    contents = {tmp_path / name: write_new for name in "abcd"}

    def refuse(*_given):
        raise OSError(errno.EIO, "Refused")

    def replace(draft, target):
        return refuse() if target.name == failing else os.replace(draft, target)  # noqa: PTH105

    with monkeypatch.context() as patch, pytest.raises(Problem, match=f"“{failing}”.*Refused"):
        if step == "replacing":
            patch.setattr(Path, "replace", replace)
        replace_all(contents | ({tmp_path / failing: refuse} if step == "writing" else {}))
    assert held(tmp_path) == before
    replace_all(contents)
    assert held(tmp_path) == dict.fromkeys("abcd", b"new")


def test_a_place_is_tried_and_not_only_asked_about(tmp_path, monkeypatch):
    require_writable(tmp_path / "new")
    assert not held(tmp_path)

    def refuse(*_given, **_options):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(Problem, match="Access is denied"):
        require_writable(tmp_path / "new")


def test_the_next_save_removes_a_draft_once_its_process_has_died(old):
    command = [sys.executable, "-c", STALLED_SAVE, old]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        save(old)
        assert len(list(old.parent.iterdir())) == 2
        other.communicate(b"die\n")
    save(old)
    assert held(old.parent) == {"old": b"new"}


def test_another_computers_draft_is_removed_only_when_old(old):
    recent, ancient = (old.with_name(f".layerlab-00000000-999999-{name}.tmp") for name in "ab")
    recent.touch()
    ancient.touch()
    os.utime(ancient, (1e9, 1e9))
    save(old)
    assert set(old.parent.iterdir()) == {old, recent}
