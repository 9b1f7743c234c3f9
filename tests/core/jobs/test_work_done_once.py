"""What is slow on large data is not worked out a second time. These count calls, and time nothing."""

import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from msgspec.structs import replace

from core.data.images import jpeg
from core.data.images.image_set import SMALLEST_PHOTO
from core.data.images.shapes import write_shapes
from core.data.sequences import messages
from core.data.tables.table_reader import read_pasted
from core.files import project_file
from core.files.same_data import shared_with_earlier
from core.files.work import Work
from core.jobs.marking import mark
from core.jobs.training import scores, train
from core.project.project import Project
from core.runs.run import Run
from core.samples.dataset import load
from core.samples.importing import read_data, with_imported
from tests.own_data import noisy_table

WORDS = ["rain", "sun", "wind", "snow", "hail", "fog", "storm", "cloud"]


def counted(owner, name):
    return patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


@pytest.fixture(scope="module")
def work():
    rng = np.random.default_rng(0)
    rows = [f"{' '.join(rng.choice(WORDS, 9))},{'AB'[row % 2]}" for row in range(200)]
    project = with_imported(Project(), read_pasted("\n".join(["message,kind", *rows]))).with_training(
        epochs=1
    )
    run = train(Run(project=project), load(project), "CPU", lambda _share: None)
    return Work(project, (run,), run)


def test_saving_does_not_look_for_copies_again(work, tmp_path):
    with counted(messages, "near_copy_groups") as searches:
        project_file.save(tmp_path / "a.layerlab", work)
    assert not searches.called


def test_a_class_with_the_same_data_has_its_copies_found_once(work, tmp_path):
    files = [tmp_path / f"{name}.layerlab" for name in "abc"]
    for file in files:
        project_file.save(file, work)
    expected = scores(work.run, load(work.project), ["test"])["test"]
    with counted(messages, "near_copy_groups") as searches:
        assert [mark(file, None).score for file in files] == [expected] * 3
    assert searches.call_count == 1


def test_data_that_differs_in_one_cell_or_one_name_is_other_data():
    text = noisy_table(20, 20)
    first, again = read_pasted(text), read_pasted(text)
    shared = shared_with_earlier(first)
    assert shared_with_earlier(again) is shared
    column, *others = again.columns
    for changed in (replace(column, values=np.append(column.values[:-1], np.nan)), replace(column, name="?")):
        table = replace(again, columns=(changed, *others))
        assert shared_with_earlier(table).value is table


def test_each_part_is_scored_once_and_other_weights_anew(work):
    from core.engine.predictor import Predictor

    run, dataset = replace(work.run, checkpoint=replace(work.run.checkpoint)), load(work.project)
    doubled = {name: 2 * values for name, values in run.checkpoint.variables.items()}
    with counted(Predictor, "evaluate") as passes:
        first = scores(run, dataset, dataset.splits)
        assert scores(run, dataset, dataset.splits) == first and passes.call_count == 3
    other = replace(run, checkpoint=replace(run.checkpoint, variables=doubled))
    assert scores(other, dataset, ["test"])["test"].loss != first["test"].loss


def test_photos_that_were_opened_are_saved_as_they_came(tmp_path):
    photos = read_data(write_shapes(tmp_path / "shapes", 4), SMALLEST_PHOTO)
    project_file.save(tmp_path / "a.layerlab", Work(with_imported(Project(), photos)))
    with counted(jpeg, "to_jpeg") as encodings:
        project_file.save(tmp_path / "b.layerlab", project_file.load(tmp_path / "a.layerlab"))
    assert not encodings.called
    assert np.array_equal(
        project_file.load(tmp_path / "b.layerlab").project.source.own_contents.pixels, photos.pixels
    )


def test_commands_that_run_no_network_load_neither_tensorflow_nor_qt(work, tmp_path):
    project, table = str(tmp_path / "a.layerlab"), tmp_path / "a.csv"
    project_file.save(Path(project), work)
    table.write_text(noisy_table(20, 20), "utf-8")
    scripts = {"python": "a.py", "r": "b.R", "notebook": "c.ipynb"}
    good = [["examples"], ["inspect", str(table)]]
    good += [["export", project, "--to", to, "--out", str(tmp_path / name)] for to, name in scripts.items()]
    bad = [["predict", "none.png"], ["generate", project], ["train", "--data", "none.csv"]]
    code = f"""
import sys, main
for status, commands in ((0, {good}), (2, {bad})):
    for sys.argv[1:] in commands:
        assert main.main() == status, sys.argv
        assert not {{"tensorflow", "keras", "PySide6"}} & set(sys.modules), sys.argv
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], capture_output=True)
    assert not done.returncode, done.stderr.decode()
