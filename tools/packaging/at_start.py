"""Runs in the bundle before main.py."""

import os
import sys

# PyInstaller points this at the bundle's libraries, and the loader has read it by now. Left as it is, it
# would force those libraries on the programs that we start, such as the editor for "Open the log".
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if "LD_LIBRARY_PATH_ORIG" in os.environ:
        os.environ["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH_ORIG"]
# So the copy of the app that reads a model file must find those libraries afresh.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
