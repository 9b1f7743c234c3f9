import pytest

from tests.core.engine.reference import assert_matches_keras
from tests.core.engine.sequences import SEQUENCES


@pytest.mark.parametrize("name", SEQUENCES)
def test_it_trains_as_keras_does(name):
    assert_matches_keras(SEQUENCES[name])
