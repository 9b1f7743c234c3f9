"""No GPU is needed: a second CPU device stands in for one, and its errors are injected."""

import sys

import numpy as np
import pytest

from core.engine import devices, loop, network, program, recipe
from core.engine.inside import flow
from core.engine.libraries import tf
from core.engine.predictor import Predictor
from core.engine.trainer import Trainer
from core.problems import Problem
from core.project.examples import example
from core.project.training import Augmentation
from core.samples.dataset import load
from tests.core.engine.projects import AGAINST_KERAS, PICTURES, TABLE, finish, trained

STAND_IN = "CPU:1"


@pytest.fixture(autouse=True)
def settings(monkeypatch):
    """What starting a GPU asks of TensorFlow, which would otherwise hold for the other tests too."""
    asked = {}
    monkeypatch.setattr(tf.config.experimental, "enable_op_determinism", lambda: asked.update(repeats=True))
    monkeypatch.setattr(
        tf.config.experimental, "enable_tensor_float_32_execution", lambda on: asked.update(tf32=on)
    )
    monkeypatch.setattr(devices, "gpus", lambda: [STAND_IN, "GPU:7"])
    devices.start_gpu.cache_clear()
    return asked


def test_training_runs_on_the_chosen_device_and_repeats_in_float32(settings):
    trainer = Trainer(PICTURES, load(PICTURES), STAND_IN)
    losses = [point.validation.loss for point in finish(trainer)]
    assert (trainer.device, trainer.fallback) == (STAND_IN, "")
    assert losses == pytest.approx([point.validation.loss for point in trained(PICTURES)[1]], rel=1e-4)
    assert settings == {"repeats": True, "tf32": False}


def test_a_listed_gpu_that_does_not_work_gives_way_to_the_cpu(monkeypatch):
    monkeypatch.setattr(devices, "gpus", lambda: ["GPU:7"])
    monkeypatch.setattr(devices, "_WORTH_A_GPU", 0)
    trainer = Trainer(TABLE, load(TABLE), "auto")
    assert trainer.device == "CPU"
    assert trainer.fallback.startswith("GPU:7 failed, so training uses the CPU. TensorFlow reported:")
    assert finish(trainer) == trained(TABLE)[1]


def test_a_gpu_that_miscalculates_is_not_used(monkeypatch):
    monkeypatch.setattr(devices, "_kernel_gradient", lambda _pictures, kernel: [kernel * 0])
    assert "wrong answer" in Trainer(TABLE, load(TABLE), STAND_IN).fallback


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (tf.errors.ResourceExhaustedError(None, None, "OOM"), "ran out of memory"),
        (
            tf.errors.InternalError(None, None, "2 root error(s) found.\n  (0) cuDNN launch failure"),
            "cuDNN launch",
        ),
        (tf.errors.UnimplementedError(None, None, "DNN library is not found"), "DNN library"),
    ],
)
@pytest.mark.parametrize("sound_calls", [0, 2, 3], ids=["at once", "in an epoch", "in validation"])
def test_any_gpu_error_moves_the_run_to_the_cpu_and_loses_no_step(error, words, sound_calls, monkeypatch):
    trainer, call, calls = Trainer(TABLE, load(TABLE), STAND_IN), program.Program.__call__, []

    def failing(*arguments):
        calls.append(trainer.device)
        if trainer.device == STAND_IN and len(calls) > sound_calls:
            raise error
        return call(*arguments)

    monkeypatch.setattr(program.Program, "__call__", failing)
    losses = [point.train.loss for point in finish(trainer, 1)]
    assert trainer.device == "CPU" and words in trainer.fallback
    assert losses == pytest.approx([point.train.loss for point in trained(TABLE)[1]], rel=1e-4)


def test_choosing_the_cpu_never_touches_a_gpu(monkeypatch, settings):
    opened, session = [], tf.compat.v1.Session
    monkeypatch.setattr(
        tf.compat.v1, "Session", lambda **given: opened.append(given["config"]) or session(**given)
    )
    monkeypatch.setattr(devices, "_WORTH_A_GPU", 0)
    project = PICTURES.with_layer(0, filters=3)
    dataset = load(project)
    trainer = Trainer(project, dataset, "CPU")
    trainer.advance(1)
    Predictor(project, trainer.checkpoint()).predict(dataset.inputs[:1])
    flow(project, trainer.checkpoint(), dataset.inputs[:1])
    assert [config.device_count["GPU"] for config in opened] == [0, 0]
    assert not tf.config.get_visible_devices("GPU") and not settings


@pytest.mark.skipif(not tf.test.is_built_with_cuda(), reason="this TensorFlow has no GPU kernels")
@pytest.mark.parametrize("name", [*AGAINST_KERAS, "augmented", "perceptron"])
def test_every_operation_meant_for_a_gpu_has_a_kernel_there(name, monkeypatch):
    from tensorflow.python.framework.kernels import get_registered_kernels_for_op

    def has_kernel(operation):
        return any(
            kernel.device_type in ("GPU", "DEFAULT")
            and all(
                operation.node_def.attr[limit.name].type in (0, *limit.allowed_values.list.type)
                for limit in kernel.constraint
            )
            for kernel in get_registered_kernels_for_op(operation.type).kernel
        )

    def operations(graph):
        yield from graph.get_operations()
        for function in graph._functions.values():
            yield from operations(function.graph)

    def trace_only(function, signature, *_rest):
        graph = tf.function(function, autograph=False).get_concrete_function(*signature).graph
        traced.extend(operations(graph))
        return lambda *_arrays: None

    others = {
        "augmented": PICTURES.with_training(augmentation=Augmentation(rotate=20)),
        "perceptron": example("perceptron").project,
    }
    project, traced = (AGAINST_KERAS | others)[name], []
    monkeypatch.setattr(loop, "Program", trace_only)
    monkeypatch.setattr(network, "Program", trace_only)
    monkeypatch.setattr(loop, "plain_network", lambda key: network.Network(*key))
    built = loop.Loop(recipe.recipe_for(project, load(project), "GPU:0"))
    built.network.infer(built.network.signature, np.zeros(0), "GPU:0")
    assert {"MatMul", "While"} <= {operation.type for operation in traced}
    assert not {operation.device for operation in traced} - {""}
    # TensorFlow turns a placeholder into an argument, and keeps int32 sizes and counts on the host.
    on_gpu = [
        each
        for each in traced
        if each.type != "Placeholder" and any(x.dtype != tf.int32 for x in each.outputs)
    ]
    assert {
        (each.type, *(x.dtype.name for x in each.inputs)) for each in on_gpu if not has_kernel(each)
    } == set()


def test_auto_keeps_tiny_networks_off_the_gpu():
    assert [devices.choose(example(name).project) for name in ("spiral", "digits")] == ["CPU", STAND_IN]
    assert devices.choose(example("digits").project, "CPU") == "CPU"


def test_a_missing_device_offers_the_cpu():
    with pytest.raises(Problem) as caught:
        devices.choose(example("iris").project, "GPU:99")
    assert caught.value.remedy == "use-cpu"


@pytest.mark.parametrize(("system", "word"), [("win32", "WSL2"), ("darwin", "macOS")])
def test_it_says_why_there_is_no_gpu(monkeypatch, system, word):
    monkeypatch.setattr(sys, "platform", system)
    assert word in devices.why_no_gpu()
