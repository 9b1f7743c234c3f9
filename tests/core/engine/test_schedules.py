import numpy as np

from core.engine.libraries import keras
from core.project.schedules import factors

STEPS = np.arange(100)


def test_cosine_is_the_one_in_keras():
    decay = keras.optimizers.schedules.CosineDecay(1.0, 100)
    np.testing.assert_allclose(factors("cosine", STEPS, 100), decay(STEPS), atol=1e-6)


def test_steps_drop_twice():
    np.testing.assert_allclose(factors("steps", STEPS, 100), [1] * 50 + [0.1] * 25 + [0.01] * 25)


def test_warm_up_climbs_to_the_full_rate_and_wastes_no_step():
    warm = factors("warm-up", STEPS, 100)
    peak = warm.argmax()
    assert warm[peak] == 1
    assert (np.diff(warm[: peak + 1]) > 0).all() and (np.diff(warm[peak:]) < 0).all()
    assert 0 < warm[-1] < warm[0] < 0.1
    assert factors("warm-up", STEPS[:1], 1) == 1
