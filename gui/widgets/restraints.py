"""Showing and enabling a control that both its panel and a lesson have a say in.

Each says what it wants, and the control is shown, or enabled, only while neither objects. So a panel uses
these in place of `setVisible` and `setEnabled` for any control that a lesson may name.
"""

from typing import Literal

from PySide6.QtWidgets import QWidget

Party = Literal["panel", "lesson"]


def set_shown(widget: QWidget, shown: bool, by: Party = "panel") -> None:
    widget.setProperty(f"hidden by {by}", not shown)
    widget.setVisible(not (widget.property("hidden by panel") or widget.property("hidden by lesson")))


def set_enabled(widget: QWidget, enabled: bool, by: Party = "panel") -> None:
    widget.setProperty(f"disabled by {by}", not enabled)
    widget.setEnabled(not (widget.property("disabled by panel") or widget.property("disabled by lesson")))
