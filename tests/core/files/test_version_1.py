"""Files that the first release saved. `expected.npz` holds the splits and answers that it gave for them."""

from pathlib import Path

import numpy as np
import pytest

from core.data.tables.table import Column, Use, used_as
from core.files import project_file
from core.files.keras.model_import import import_model
from core.files.migrations import version_1
from core.jobs.replay import replay
from core.jobs.training import dataset_of, train
from core.jobs.weights import model_of
from core.problems import Problem
from core.project.project import Project
from core.runs.run import Run
from core.samples.dataset import SPLITS, load
from core.samples.importing import read_data, with_imported

FOLDER = Path(__file__).parent / "frozen" / "version-1"
EXPECTED = np.load(FOLDER / "expected.npz")
NAMES = ["table", "photos-transferred", "drawings", "painted-continued", "locked"]


def opened(name):
    return project_file.load(FOLDER / f"{name}.layerlab")


@pytest.mark.parametrize("name", NAMES)
def test_every_run_keeps_its_split_and_its_answers_also_once_saved_again(name, tmp_path):
    project_file.save(tmp_path / "again.layerlab", opened(name))
    for work in (opened(name), project_file.load(tmp_path / "again.layerlab")):
        assert work.run.can_continue(work.project) and not work.run.is_out_of_date(work.project)
        for run in work.runs:
            dataset, key = dataset_of(run.project, run.checkpoint), f"{name}/{run.number}"
            for split in SPLITS:
                np.testing.assert_array_equal(dataset.rows(split)[-200:], EXPECTED[f"{key}/{split}"])
            answers = model_of(run.project, run.checkpoint).answers(dataset.inputs[dataset.test[:8]])
            np.testing.assert_allclose(answers, EXPECTED[f"{key}/answers"], rtol=1e-5, atol=1e-6)
            assert not dataset.seen - run.checkpoint.provenance.seen


@pytest.mark.parametrize("name", ["table", "locked"])
def test_the_legs_that_are_worked_out_make_the_same_weights(name):
    run = opened(name).run
    provenance = run.checkpoint.provenance
    again = replay(run.project, provenance, load(run.project), "CPU", 0, lambda _share: None)
    assert len(provenance.legs) == 2
    np.testing.assert_allclose(again.variables["1/kernel"], run.checkpoint.variables["1/kernel"], atol=1e-5)


def test_a_locked_layer_keeps_its_weights_and_data_that_was_left_stays():
    work = opened("locked")
    run = train(Run(project=work.project), load(work.project), "CPU", lambda _share: None)
    np.testing.assert_array_equal(
        run.checkpoint.variables["1/kernel"], work.runs[0].checkpoint.variables["1/kernel"]
    )
    assert [data.source.title for data in work.project.own_data] == ["pupils.csv"]


def test_an_exported_model_finds_its_split_and_is_not_scored_on_a_table_that_changed(tmp_path):
    _project, run = import_model(FOLDER / "table.keras", opened("table").project)
    np.testing.assert_array_equal(dataset_of(run.project, run.checkpoint).test, EXPECTED["table/3/test"])

    header, *rows = (FOLDER / "pupils.csv").read_text("utf-8").splitlines()
    (tmp_path / "pupils.csv").write_text("\n".join([header, *sorted(rows)]), "utf-8")
    _project, run = import_model(
        FOLDER / "table.keras", with_imported(Project(), read_data(tmp_path / "pupils.csv"))
    )
    with pytest.raises(Problem, match="cannot be scored fairly"):
        dataset_of(run.project, run.checkpoint)


def test_a_float32_column_keeps_its_values_and_the_names_of_its_categories():
    rng = np.random.default_rng(0)
    anything = rng.normal(size=500) * 10.0 ** rng.integers(-30, 29, 500)
    narrow = np.float32([*anything, *rng.normal(0, 50, 400).round(2), 0, 5.1, 20240101, 84334762.85])
    column = Column(name="x", type="number", role="input", values=version_1._widened(narrow))
    np.testing.assert_array_equal(column.values.astype(np.float32), narrow)
    names = tuple(np.format_float_positional(value, trim="-") for value in np.unique(narrow))
    assert used_as(column, Use(name="x", type="category")).categories == names
