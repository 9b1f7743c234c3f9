"""What the window does when it is told that it runs on macOS."""

from types import SimpleNamespace

from PySide6.QtGui import QAction

from gui.shell import menus


def test_the_view_has_the_standard_keys_and_no_key_is_used_twice(launch, monkeypatch):
    monkeypatch.setattr(menus, "sys", SimpleNamespace(platform="darwin"))
    actions = launch().window.findChildren(QAction)
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert {"Meta+Ctrl+F", "Meta+Ctrl+S"} <= set(keys) and "F11" not in keys
    assert len(keys) == len(set(keys))
