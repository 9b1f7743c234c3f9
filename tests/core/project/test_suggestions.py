import shutil

import msgspec
import numpy as np
import pytest

from core.data.images.image_set import ImageSet
from core.data.images.shapes import write_shapes
from core.data.sources import SOURCES
from core.project.checks import mistakes
from core.project.layers import Layer
from core.project.project import Project
from core.samples.dataset import load
from core.samples.importing import read_data, with_imported
from core.samples.input_kinds import suggested


def score_on_test(project):
    from core.engine.trainer import Trainer

    dataset = load(project)
    trainer = Trainer(project, dataset)
    while not trainer.done:
        trainer.advance()
    return trainer.score(dataset.test)


@pytest.mark.parametrize("name", sorted(set(SOURCES) - {"imported"}))
def test_every_source_gets_a_valid_project(name):
    project = suggested(Project().with_source(name).with_seed(7))
    assert not mistakes(project) and project.training.seed == 7
    assert msgspec.convert(msgspec.to_builtins(project), Project) == project


@pytest.mark.parametrize("size", [8, 15, 28, 48, 64, 100, 224])
def test_pictures_of_any_size_get_a_valid_network(size):
    rows = np.arange(6)
    pixels = np.zeros((6, size, size, 3), np.uint8)
    image_set = ImageSet(
        name="", classes=("a", "b"), pixels=pixels, labels=rows % 2, original=rows, split=rows * 0
    )
    project = with_imported(Project(), image_set)
    assert not mistakes(project)
    assert msgspec.convert(msgspec.to_builtins(project.layers), tuple[Layer, ...]) == project.layers


@pytest.mark.slow
@pytest.mark.parametrize(("name", "least"), [("penguins", 0.97), ("breast-cancer", 0.94), ("spiral", 0.97)])
def test_it_trains_well_untouched(name, least):
    assert score_on_test(suggested(Project().with_source(name))).accuracy >= least


@pytest.mark.slow
def test_it_learns_the_example_shapes(tmp_path):
    assert score_on_test(with_imported(Project(), read_data(write_shapes(tmp_path)))).accuracy >= 0.9


@pytest.mark.slow
def test_it_reaches_90_percent_on_fruit(samples):
    project = with_imported(Project(), read_data(samples / "fruit"))
    assert np.mean([score_on_test(project.with_seed(seed)).accuracy for seed in range(3)]) >= 0.9


@pytest.mark.slow
def test_it_beats_guessing_on_the_fruit_that_its_publishers_set_aside(samples, tmp_path):
    for photo in samples.glob("fruit/*/*.jpg"):
        folder = tmp_path / photo.name.partition("_")[0] / photo.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(photo, folder)
    project = with_imported(Project(), read_data(tmp_path))
    scores = [score_on_test(project.with_seed(seed)) for seed in range(3)]
    print(*scores, sep="\n")
    assert np.mean([score.accuracy for score in scores]) >= 0.5
