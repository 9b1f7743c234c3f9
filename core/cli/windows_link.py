"""Writing a Windows shortcut file, through the shell's own IShellLink. Many labs block PowerShell."""

import ctypes
import subprocess
import sys
from pathlib import Path
from uuid import UUID

_SHELL_LINK = UUID("00021401-0000-0000-C000-000000000046").bytes_le
_I_SHELL_LINK = UUID("000214F9-0000-0000-C000-000000000046").bytes_le
_I_PERSIST_FILE = UUID("0000010B-0000-0000-C000-000000000046").bytes_le
_IN_THIS_PROCESS = 1
# Each method's place in its interface.
_QUERY_INTERFACE, _RELEASE, _SAVE, _SET_ARGUMENTS, _SET_ICON, _SET_PATH = 0, 2, 6, 11, 17, 20


def write_link(path: Path, command: list[str], icon: Path) -> None:
    """It raises OSError if Windows refuses."""
    if sys.platform != "win32":
        raise OSError("Only Windows has these.")

    def call(interface: ctypes.c_void_p, place: int, *arguments: object) -> None:
        methods = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p))).contents
        # Each argument is a pointer or a small number, and void* takes both.
        prototype = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * (1 + len(arguments)))
        prototype(methods[place])(interface, *arguments)

    link, file = ctypes.c_void_p(), ctypes.c_void_p()
    ole = ctypes.OleDLL("ole32")
    ole.CoInitialize(None)
    ole.CoCreateInstance(_SHELL_LINK, None, _IN_THIS_PROCESS, _I_SHELL_LINK, ctypes.byref(link))
    call(link, _SET_PATH, command[0])
    call(link, _SET_ARGUMENTS, subprocess.list2cmdline(command[1:]))
    call(link, _SET_ICON, str(icon), 0)
    call(link, _QUERY_INTERFACE, _I_PERSIST_FILE, ctypes.byref(file))
    call(file, _SAVE, str(path), 1)
    call(file, _RELEASE)
    call(link, _RELEASE)
