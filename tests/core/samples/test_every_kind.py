"""What must hold for every kind of data, whatever its settings and its layers."""

import random

import numpy as np
import pytest

from core.data.handwriting.strokes import read_strokes
from core.export.script import script
from core.jobs.experiments import folds_of
from core.jobs.training import train
from core.problems import Problem
from core.project.checks import blocking
from core.project.editing import place_for
from core.project.examples import example
from core.project.layers import KINDS
from core.project.project import Project
from core.runs.run import Run
from core.samples import importing
from core.samples.dataset import load
from core.samples.drawing_classes import on_drawn_classes, with_drawings
from core.samples.wording import split_text
from tests.core.project.test_checks import random_settings
from tools import monkey_files

OWN = ("table", "series", "messages", "book", "names", "symbols")


@pytest.fixture(params=[*OWN, "denoiser"])
def project(request, tmp_path):
    if request.param not in OWN:
        return example(request.param).project
    path = getattr(monkey_files, request.param)(random.Random(0), tmp_path / "own")
    if request.param == "symbols":
        return with_drawings(on_drawn_classes(Project()), read_strokes(path))
    return importing.with_imported(Project(), importing.read_data(path))


@pytest.mark.parametrize("settings", [{"limit": 1, "validation": 0.0}, {"validation": 0.45, "test": 0.45}])
def test_extreme_splits_leave_something_to_show_or_say_why_not(project, settings):
    try:
        dataset = load(project.with_data(**settings))
    except Problem as problem:
        assert problem.cause and "test" in settings
        return
    assert split_text(dataset) and len(dataset.previewed) and len(dataset.shown_train)
    assert not np.isin(dataset.previewed, dataset.test).any()
    assert np.isfinite(dataset.preparation.factor).all()


@pytest.mark.parametrize(("name", "patience"), [("breast-cancer", 0), ("breast-cancer", 3), ("co2", 0)])
def test_no_fold_trains_on_more_than_the_limit(name, patience):
    project = example(name).project.with_data(limit=130 if name == "co2" else 20)
    project = project.with_training(epochs=1, patience=patience)
    run = train(Run(project=project), load(project), "CPU", lambda share: None)
    for fold in folds_of(run, 3):
        assert len(fold.train) <= project.data.limit and not np.isin(fold.train, fold.test).any()
        assert name != "co2" or fold.train.max() < fold.test.min()


def test_any_layers_from_the_palette_can_be_fixed_and_then_written_as_code(project):
    rng = random.Random(0)
    for _stack in range(40):
        edited = project
        for kind in rng.choices(list(KINDS.values()), k=rng.randint(1, 4)):
            layer = kind(**(random_settings(kind, rng) if rng.random() < 0.5 else {}))
            selected = rng.choice([None, *range(len(edited.layers))])
            edited = edited.insert(place_for(edited, layer, selected), layer)
        for _click in range(40):
            if mistake := blocking(edited, memory=4e9):
                edited = mistake.fixed
        assert not blocking(edited, memory=4e9), edited.layers
        compile(script(edited).text, "script", "exec")
