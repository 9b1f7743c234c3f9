import numpy as np
import pytest

from core.project.project import Project
from core.samples.importing import read_data, with_imported
from tools.bench_inputs import RECIPES
from tools.bench_waits import FEATURES


@pytest.mark.parametrize("kind", ["table", "photos", "book", "names", "messages", "series"])
def test_each_input_is_read_as_the_kind_that_it_stands_for(kind, tmp_path):
    recipe = RECIPES[kind]
    path = recipe.write(np.random.default_rng(0), tmp_path / "data", recipe.small // 4)
    assert with_imported(Project(), read_data(path)).source.kind == kind


def test_every_feature_has_its_input_and_every_input_a_feature():
    assert {kind for feature in FEATURES for kind in feature.kinds} == set(RECIPES)
