import pytest

from core.inside.block import through_parts
from core.inside.look import look_at
from core.project.layers import ConvBlock, Flatten, Positions, Residual, Transformer
from tests.core.engine.projects import THREE, on
from tests.core.engine.sequences import on_made_up
from tests.core.inside.test_sequence_working import shaken

BLOCKS = {
    "plain skip": on("iris", Residual(units=4), THREE),
    "projection": on("iris", Residual(units=6, skip="projection"), THREE),
    "maps": on("mnist", ConvBlock(filters=2, batch_normalization=False), Flatten(), THREE),
    "positions": on_made_up(Positions(), Flatten(), THREE),
    "transformer": on_made_up(Transformer(num_heads=2), Flatten(), THREE),
}


@pytest.mark.parametrize("project", BLOCKS.values(), ids=BLOCKS)
def test_the_last_row_of_an_opened_block_is_what_keras_hands_on(project):
    checkpoint, sample = shaken(project, 0)
    look = look_at(project, checkpoint, sample)
    steps = through_parts(project, checkpoint, look.outputs[0].reshape(look.shape(0)), 1)
    assert [step.part for step in steps if step.part] == project.layers[0].parts(look.shape(0))
    assert steps[-1].outputs.ravel() == pytest.approx(look.outputs[1].ravel(), abs=1e-5)
