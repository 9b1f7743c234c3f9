"""Finds Python wrappers that could outlive their Qt objects unnoticed.

PySide learns that Qt has deleted an object only if it is a QObject, or was made in Python. Any other wrapper
keeps its address, and when a later object at that address is deleted, PySide writes to freed memory.
"""

from PySide6.QtCore import QMetaObject, QObject
from shiboken6 import Shiboken


def unwatched_wrappers() -> list[object]:
    """Meta-objects are left out, because they are never deleted."""
    return [
        each
        for each in Shiboken.getAllValidWrappers()
        if not isinstance(each, QObject | QMetaObject)
        and not Shiboken.createdByPython(each)
        and not Shiboken.ownedByPython(each)
    ]
