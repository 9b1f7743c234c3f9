"""Where a network trains: on the CPU or on a GPU."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from core.engine.libraries import tf
from core.i18n import _
from core.problems import Problem
from core.project.project import Project
from core.project.stages import stages

# Below this many multiplications in a batch, handing work to a GPU takes longer than doing it.
_WORTH_A_GPU = 20_000_000


def gpus() -> list[str]:
    return [device.name.removeprefix("/device:") for device in tf.config.list_logical_devices("GPU")]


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
        math.prod(stage.output[:-1]) * stage.parameters for stage in stages(project)
    )


def choose(project: Project, wanted: str = "auto") -> str:
    """The device that "auto", "CPU" or a name such as "GPU:0" stands for."""
    if wanted == "auto":
        return gpus()[0] if gpus() and multiplications(project) >= _WORTH_A_GPU else "CPU"
    if wanted != "CPU" and not any(d.name == f"/device:{wanted}" for d in tf.config.list_logical_devices()):
        cause = _("This computer has no device called “{name}”.").format(name=wanted)
        raise Problem(_("The chosen device is not available."), cause, remedy="use-cpu")
    return wanted


@contextmanager
def explaining_memory(device: str) -> Iterator[None]:
    """Turn running out of memory on `device` into a Problem."""
    try:
        yield
    except (tf.errors.ResourceExhaustedError, MemoryError) as error:
        if device == "CPU" or isinstance(error, MemoryError):
            cause = _("Close other programs, or use a smaller network or smaller batches.")
            raise Problem(_("The computer ran out of memory."), cause) from error
        cause = _("Train on the CPU, or use a smaller network or smaller batches.")
        raise Problem(_("The GPU ran out of memory."), cause, remedy="use-cpu") from error
