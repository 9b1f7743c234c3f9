"""Where a network trains: on the CPU or on a GPU."""

import logging
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np

from core.engine.libraries import tf
from core.engine.program import Placement, Program, Tensor
from core.i18n import _
from core.problems import Problem
from core.project.project import Project
from core.project.stages import stages, unfolded

# Below this many multiplications in a batch, handing work to a GPU takes longer than doing it.
_WORTH_A_GPU = 20_000_000
_LONGEST_DETAIL = 200


def gpus() -> list[str]:
    """Those that the driver lists. None of them is started by asking."""
    return [
        device.name.removeprefix("/physical_device:") for device in tf.config.list_physical_devices("GPU")
    ]


def why_no_gpu() -> str:
    if sys.platform == "win32":
        return _("TensorFlow cannot use a GPU on Windows, except inside WSL2.")
    if sys.platform == "darwin":
        return _("TensorFlow cannot use a GPU on macOS.")
    if not tf.test.is_built_with_cuda():
        return _("This build of TensorFlow works on the CPU only.")
    return _("No GPU was found: it takes an NVIDIA card, its driver and LayerLab’s “gpu” install extra.")


def multiplications(project: Project) -> int:
    """How many one batch takes on its way forward."""
    return project.training.batch_size * sum(
        math.prod(stage.output[:-1]) * stage.parameters for stage in unfolded(stages(project))
    )


def choose(project: Project, wanted: str = "auto") -> str:
    """The device that "auto", "CPU" or a name such as "GPU:0" stands for."""
    if wanted == "auto":
        return gpus()[0] if gpus() and multiplications(project) >= _WORTH_A_GPU else "CPU"
    if wanted != "CPU" and wanted not in gpus():
        cause = _("This computer has no device called “{name}”.").format(name=wanted)
        raise Problem(_("The chosen device is not available."), cause, remedy="use-cpu")
    return wanted


@cache
def start_gpu(device: str) -> str:
    """Try it on a small convolution. The answer says why it cannot be used, and is empty if it can."""
    # A seed must repeat, and float32 must not be rounded to TensorFloat-32.
    tf.config.experimental.enable_op_determinism()
    tf.config.experimental.enable_tensor_float_32_execution(False)
    pictures, kernel = np.ones((2, 8, 8, 4), np.float32), np.ones((3, 3, 4, 8), np.float32)
    try:
        signature = [tf.TensorSpec(pictures.shape), tf.TensorSpec(kernel.shape)]
        (gradient,) = Program(_kernel_gradient, signature, Placement(device))(pictures, kernel)
    except tf.errors.OpError as error:
        return why_it_failed(error)
    # Each weight meets 6×6 pixels of 2 pictures.
    return "" if np.allclose(gradient, 72) else _("It gave a wrong answer to a test calculation.")


def _kernel_gradient(pictures: Tensor, kernel: Tensor) -> list[Tensor]:
    maps = tf.nn.relu(tf.nn.conv2d(pictures, kernel, 1, "VALID"))
    return list(tf.gradients(tf.reduce_sum(maps), kernel))


def why_it_failed(error: Exception) -> str:
    """For an error of TensorFlow's on a GPU."""
    logging.getLogger(__name__).warning("The GPU failed", exc_info=error)
    if isinstance(error, tf.errors.ResourceExhaustedError):
        return _("It ran out of memory. A smaller network or smaller batches may fit.")
    # When several operations fail, a count of them comes before the first reason.
    lines = (line.strip() for line in str(error).splitlines())
    detail = next((line for line in lines if line and "root error" not in line), type(error).__name__)
    return _("TensorFlow reported: {detail}").format(detail=detail[:_LONGEST_DETAIL])


@contextmanager
def explaining_memory() -> Iterator[None]:
    """Turn running out of the computer's own memory into a Problem."""
    try:
        yield
    except (tf.errors.ResourceExhaustedError, MemoryError) as error:
        cause = _("Close other programs, or use a smaller network or smaller batches.")
        raise Problem(_("The computer ran out of memory."), cause) from error
