"""An export replaces the side files of an earlier one, unless somebody has edited them."""

import shutil

import pytest

from core.cli import arguments
from core.export.exporting import FORMATS, EditedFiles, export
from core.files import project_file
from core.files.work import Work
from core.project.examples import example
from tests.core.export.test_exporting import finished


def exporter(to, folder):
    def write(name, **options):
        run = finished(example(name).project)
        return export(run.project, run, to, folder / f"lesson{FORMATS[to].suffix}", **options)

    return write


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("to", ["python", "notebook", "keras", "h5"])
def test_each_edited_side_file_is_named_and_kept(to, tmp_path):
    write = exporter(to, tmp_path)
    for path in write("iris")[1:]:
        original = path.read_bytes()
        path.write_bytes(original + b"# mine\n")
        before = contents(tmp_path)
        with pytest.raises(EditedFiles) as caught:
            write("penguins")
        assert caught.value.headline.startswith(f"“{path.relative_to(tmp_path)}” was edited")
        assert contents(tmp_path) == before
        path.write_bytes(original)
    path.write_text("mine")
    assert set(write("penguins", replace_edited=True)) == set(contents(tmp_path))
    assert path.read_bytes() != b"mine"


@pytest.mark.parametrize("to", ["python", "notebook", "keras"])
def test_unchanged_side_files_are_replaced_even_in_a_copy_of_the_folder(to, tmp_path):
    (tmp_path / "home").mkdir()
    exporter(to, tmp_path / "home")("iris")
    shutil.copytree(tmp_path / "home", tmp_path / "school")
    assert b"Adelie" in exporter(to, tmp_path / "school")("penguins")[1].read_bytes()


def test_a_strangers_file_of_the_same_name_is_kept(tmp_path):
    (tmp_path / "lesson_python_data.csv").write_text("mine")
    with pytest.raises(EditedFiles):
        exporter("python", tmp_path)("iris")
    assert list(contents(tmp_path).values()) == [b"mine"]


def test_the_command_line_exports_again_until_a_side_file_is_edited(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = ["export", "a.layerlab", "--to", "python", "--out", "a.py"]
    for name in ("iris", "xor"):
        project_file.save(tmp_path / "a.layerlab", Work(example(name).project))
        assert arguments.run(command, None) == 0
    (tmp_path / "a_python_data.csv").write_text("mine")
    assert arguments.run(command, None) != 0
    assert "a_python_data.csv" in capsys.readouterr().err
    assert (tmp_path / "a_python_data.csv").read_text() == "mine"
