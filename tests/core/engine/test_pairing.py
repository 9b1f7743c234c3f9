"""Under AVX2, nothing that takes one picture at a time reaches oneDNN's slow reference kernel."""

import platform

import numpy as np
import pytest

from core.engine import inside
from core.engine.predictor import Predictor, initial_checkpoint
from core.project.layers import Conv2D, Conv2DTranspose, ConvBlock, Dropout, Flatten, Residual
from core.samples.dataset import load
from tests.core.engine.projects import THREE, build, on_pictures, trained
from tests.core.engine.test_startup import python

PROJECT = on_pictures(
    Conv2D(filters=8), ConvBlock(), Residual(), Conv2DTranspose(), Dropout(), Flatten(), THREE, epochs=1
)
needs_onednn = pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="no oneDNN")


def use_one_picture_at_a_time():
    dataset = load(PROJECT)
    trained(PROJECT.with_training(batch_size=len(dataset.train) - 1))
    checkpoint, _points = trained(PROJECT.with_training(batch_size=1))
    picture, label = dataset.inputs[:1], dataset.labels[:1]
    Predictor(PROJECT, checkpoint).predict(picture)
    _sums, outputs = inside.flow(PROJECT, checkpoint, picture)
    inside.onwards(PROJECT, checkpoint, outputs[0], 0, 3)
    inside.within_block(PROJECT, checkpoint, 2, outputs[1])
    inside.input_gradient(PROJECT, checkpoint, picture, 0)
    inside.gradients(PROJECT, checkpoint, picture, label)


def kernels_under_avx2(code):
    done = python(code, ONEDNN_MAX_CPU_ISA="AVX2", ONEDNN_VERBOSE="1", TF_ENABLE_ONEDNN_OPTS="1")
    assert done.returncode == 0, done.stderr
    calls = [line.partition(",exec,cpu,convolution,")[2] for line in done.stdout.splitlines()]
    return {call.partition(":")[0] for call in calls if call}


@needs_onednn
def test_training_answers_and_inside_get_fast_kernels():
    kernels = kernels_under_avx2("from tests.core.engine.test_pairing import *; use_one_picture_at_a_time()")
    assert kernels
    assert "ref" not in kernels


@needs_onednn
def test_the_pretrained_network_gets_fast_kernels(pretrained):
    code = """
import numpy as np
from core.inside.pretrained import own_guesses, sight_of
photo = np.zeros((224, 224, 3), np.uint8)
sight_of(photo), own_guesses(photo, with_heat=True)
"""
    kernels = kernels_under_avx2(code)
    assert kernels
    assert "ref" not in kernels


def test_a_lone_picture_gets_keras_s_answer():
    dataset = load(PROJECT)
    checkpoint, picture = initial_checkpoint(PROJECT, dataset), dataset.inputs[:1]
    wanted = np.asarray(build(PROJECT)(dataset.preparation.apply(picture)))
    for answer in (
        Predictor(PROJECT, checkpoint).predict(picture),
        inside.flow(PROJECT, checkpoint, picture)[1][-1],
    ):
        np.testing.assert_allclose(answer, wanted, atol=1e-6, strict=True)
