import pytest

from core.engine import recipe


@pytest.fixture(autouse=True)
def compiles_short_runs(request, monkeypatch):
    """These tests train for a few steps, and must still take the paths of a long run."""
    if "short_run" not in request.fixturenames:
        monkeypatch.setattr(recipe, "_FEWEST_COMPILED_STEPS", 0)


@pytest.fixture
def short_run():
    """Leaves the rule for compiling as it is."""
