"""Loading TensorFlow and Keras: quietly, and without freezing the window in the thread next door."""

import ctypes
import gc
import importlib.util
import logging
import os
import platform
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import platformdirs
import psutil

from core.i18n import _
from core.problems import Problem

# TensorFlow and Keras import these whenever they are installed, which takes over a second.
_OPTIONAL_PACKAGES = ("pandas", "scipy", "sklearn", "matplotlib", "jax", "IPython")
_XLA_FLAGS = (
    # Sharing a small operation among threads takes longer than doing it: up to ten times as long.
    "--xla_disable_hlo_passes=cpu-parallel-task-assigner",
    "--xla_cpu_multi_thread_eigen=false",
    "--xla_cpu_prefer_vector_width=512",
    "--xla_backend_extra_options="
    # A loop this small becomes one piece of machine code, which is quicker to compile and to run.
    "xla_cpu_small_while_loop_byte_threshold=200000,"
    # These take a third off compiling, which is most of a small network's run. A wide one loses a tenth.
    "xla_cpu_disable_new_fusion_emitters,xla_cpu_disable_loop_unrolling,xla_cpu_disable_slp_vectorizer",
)
# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -2, -3, -8
# LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
_SEARCH_AS_PYTHON_DOES = 0x1100
_loading = threading.Lock()


def load() -> None:
    """Any thread may call this, any number of times."""
    with _loading:
        _load_once()


@cache
def _load_once() -> None:
    try:
        _start()
    except Problem:
        raise
    except Exception as error:
        logging.getLogger(__name__).warning("TensorFlow did not load", exc_info=error)
        raise Problem(_("TensorFlow could not be loaded."), _why_not(error)) from error


def _start() -> None:
    if _is_x86() and not processor_has("AVX"):
        raise Problem(
            _("TensorFlow cannot run on this computer."),
            _("It needs a processor with AVX instructions. In a virtual machine, they may be switched off."),
        )
    _set_environment()
    _keep_freed_memory()
    with _collector_paused(), _error_stream_muted(), _optional_packages_hidden():
        _open_large_libraries()
        import keras
        import tensorflow as tf
    # The Windows build warns about each `compat.v1` name, even where it is used by that name.
    tf.get_logger().setLevel(logging.ERROR)
    # The first operation starts TensorFlow's runtime. Better now than when Train is pressed.
    with _error_stream_muted():
        # It would also start every GPU, even a broken one. A `Program` opens one only when asked to.
        tf.config.set_visible_devices([], "GPU")
        # One with no input goes first: making a tensor would hold the GIL through the whole start.
        tf.timestamp()
        keras.initializers.GlorotUniform(0)((1, 1))


def processor_has(feature: str) -> bool:
    """`feature` is one of NumPy's names for an instruction set."""
    from numpy._core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found]

    return bool(__cpu_features__.get(feature))


def has_onednn() -> bool:
    """Whether TensorFlow, once loaded, uses that library's kernels. Its Mac build has none."""
    return os.environ.get("TF_ENABLE_ONEDNN_OPTS") == "1"


def cores() -> int:
    """The physical cores, but no more than this process is allowed to use."""
    physical = psutil.cpu_count(logical=False) or 1
    process = psutil.Process()
    # macOS has no affinity.
    return min(physical, len(process.cpu_affinity())) if hasattr(process, "cpu_affinity") else physical


def _set_environment() -> None:
    # A ~/.keras/keras.json left by another program could change the backend or the order of channels.
    os.environ["KERAS_HOME"] = str(platformdirs.user_cache_path("LayerLab") / "keras")
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if _is_x86():
        # TensorFlow would leave it off on Linux for all but recent processors, which halves their speed.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    # Each session keeps the oneDNN code that it uses. This second cache only outlives it, by megabytes.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
    # Without this, a session would get the first pool of threads that the process made, not its own.
    os.environ["TF_OVERRIDE_GLOBAL_THREADPOOL"] = "1"
    os.environ["XLA_FLAGS"] = " ".join([*_XLA_FLAGS, os.environ.get("XLA_FLAGS", "")])


def _keep_freed_memory() -> None:
    """Every step frees and allocates the same large arrays. glibc would ask the system for them anew."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        mallopt(_M_TRIM_THRESHOLD, 128 * 2**20)
        mallopt(_M_TOP_PAD, 16 * 2**20)
        # Every session's threads would start arenas of their own, and each arena holds on to that much.
        mallopt(_M_ARENA_MAX, cores() + 2)


def return_freed_memory() -> None:
    """Give the system back what `_keep_freed_memory` held on to."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def _error_stream_muted() -> Iterator[None]:
    """TensorFlow's libraries write a greeting there as they load, before they read the log level."""
    if sys.__stderr__ is None:
        yield
        return
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


@contextmanager
def _optional_packages_hidden() -> Iterator[None]:
    """Python refuses to import a name that `sys.modules` maps to None, as if it were not installed."""
    hidden = [name for name in _OPTIONAL_PACKAGES if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


def _is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The import makes a million objects, and each full collection of them would hold the GIL."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_on:
            gc.enable()


def _open_large_libraries() -> None:
    """Python holds the GIL while it opens a library, but not while ctypes calls the system to do so."""
    spec = importlib.util.find_spec("tensorflow")
    if spec is None or spec.origin is None:
        return
    folder = Path(spec.origin).parent
    # A library that fails to open here fails again in the import, which says why.
    if sys.platform == "win32":
        library = folder / "python" / "_pywrap_tensorflow_common.dll"
        ctypes.windll.kernel32.LoadLibraryExW(str(library), None, _SEARCH_AS_PYTHON_DOES)
    else:
        for name in ("libtensorflow_framework", "libtensorflow_cc"):
            library = folder / (f"{name}.2.dylib" if sys.platform == "darwin" else f"{name}.so.2")
            ctypes.CDLL(None).dlopen(os.fsencode(library), os.RTLD_NOW | os.RTLD_LOCAL)


def _why_not(error: BaseException) -> str:
    # TensorFlow wraps the real error in a page of advice.
    while error.__cause__:
        error = error.__cause__
    first_line = str(error).strip().partition("\n")[0]
    detail = f"{type(error).__name__}: {first_line}"
    if isinstance(error, ModuleNotFoundError):
        return _("The package “{name}” is missing. Install LayerLab again.").format(name=error.name)
    if sys.platform == "win32" and (isinstance(error, OSError) or "DLL" in first_line):
        cause = _("Installing the Microsoft Visual C++ Redistributable usually fixes this: {detail}")
        return cause.format(detail=detail)
    modules = [frame.f_globals.get("__name__", "") for frame, _line in traceback.walk_tb(error.__traceback__)]
    packages = (module.partition(".")[0] for module in reversed(modules))
    package = next(
        (name for name in packages if name not in (*sys.stdlib_module_names, "core")), "tensorflow"
    )
    cause = _("The package “{name}” failed as it started. Installing LayerLab again may help. {detail}")
    return cause.format(name=package, detail=detail)
