"""The window's controls as a lesson sees them: found by name, then hidden, locked, pointed at or pressed."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QTabBar, QTabWidget, QWidget
from shiboken6 import isValid

from core.lessons.controls import BUTTONS, INSIDE_PARTS, SWITCHES, TABS
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.layer_card import LayerCard
from gui.widgets.restraints import Party, set_enabled, set_shown

# A control's name, and the id of the layer whose card holds it, if one does.
Pointer = tuple[str, int | None]


class _Ring(QWidget):
    """An outline on a control, or on one tab of a bar."""

    def __init__(self, around: QWidget, tab: int | None) -> None:
        super().__init__(around)
        self.setObjectName("lesson-ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._around, self._tab = around, tab
        if isinstance(around, QCheckBox):
            # It has no margin of its own, so the ring would run through its box.
            around.setStyleSheet(f"QCheckBox {{ padding: {theme.px(3)}px {theme.px(6)}px; }}")
        around.installEventFilter(self)
        self.setGeometry(around.rect())
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._around.rect())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.rect()
        if isinstance(self._around, QTabBar) and self._tab is not None:
            box = self._around.tabRect(self._tab).adjusted(0, theme.px(3), 0, -theme.px(10))
        with paint.painting(self) as painter:
            paint.outline(painter, QRectF(box).adjusted(1, 1, -1, -1), theme.now.marker, 2, 6)

    def release(self) -> None:
        self._around.removeEventFilter(self)
        if isinstance(self._around, QCheckBox):
            self._around.setStyleSheet("")
        self.hide()
        self.deleteLater()


class WindowControls:
    """Tabs and layer cards build their widgets late, so each method looks for them afresh."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._hidden: set[QWidget] = set()
        self._locked: set[QWidget] = set()
        self._rings: dict[tuple[QWidget, int | None], _Ring] = {}

    def _named(self, name: str) -> list[QWidget]:
        return self._window.findChildren(QWidget, name)

    def _buttons(self, name: str) -> list[QAbstractButton]:
        return self._window.findChildren(QAbstractButton, name)

    def _tabs(self) -> list[QTabWidget]:
        return self._window.findChildren(QTabWidget, "tabs")

    @property
    def tab(self) -> str:
        return next((TABS[tabs.currentIndex()] for tabs in self._tabs() if not self._is_building()), "")

    @property
    def _inside_buttons(self) -> dict[str, QAbstractButton]:
        return {name: button for name in INSIDE_PARTS for button in self._buttons(f"inside-{name}")}

    @property
    def inside(self) -> str:
        """The part of the Inside tab that is on show, if any is."""
        chosen = (name for name, button in self._inside_buttons.items() if button.isChecked())
        return next(chosen, "") if self.tab == "inside" else ""

    def _is_building(self) -> bool:
        """The whole network then covers the current tab's page."""
        return any(not overview.isHidden() for overview in self._named("overview"))

    @property
    def switches(self) -> dict[str, QAbstractButton]:
        return {name: button for name in SWITCHES for button in self._buttons(name)}

    def on_toggle(self, slot: Callable[[], object]) -> None:
        """Call `slot` when a switch, the sidebar or Inside’s part changes. Asking again adds nothing."""
        for button in (*self.switches.values(), *self._buttons("fold"), *self._inside_buttons.values()):
            button.toggled.connect(slot, Qt.ConnectionType.UniqueConnection)

    def on_press(self, slot: Callable[[], object]) -> None:
        """Call `slot`, a QObject's method, when one of the buttons that a lesson can name is clicked."""
        for button in (button for name in BUTTONS for button in self._buttons(name)):
            button.clicked.connect(slot, Qt.ConnectionType.UniqueConnection)

    @property
    def held_down(self) -> set[str]:
        """Those of these buttons that stay down, and are down and in view."""
        return {
            name for name in BUTTONS for each in self._buttons(name) if each.isChecked() and each.isVisible()
        }

    def switch(self, states: dict[str, bool]) -> None:
        for name, button in self.switches.items():
            if button.isChecked() != states.get(name, button.isChecked()):
                # One of a group cannot be unticked, so its partner is chosen.
                group = button.group().buttons() if button.group() and button.isChecked() else []
                next((other for other in group if other is not button), button).click()

    def press(self, name: str) -> None:
        """Bring a button's tab to the front, and click it."""
        for button in self._buttons(name):
            for tabs in self._window.findChildren(QTabWidget):
                for index in range(tabs.count()):
                    if (page := tabs.widget(index)) and page.isAncestorOf(button):
                        tabs.setCurrentIndex(index)
            button.click()

    def restrain(self, hide: frozenset[str], lock: frozenset[str]) -> None:
        """Whatever was held and is no longer named is given back."""
        self._hidden = self._hold(set_shown, hide, self._hidden)
        self._locked = self._hold(set_enabled, lock, self._locked)
        for tabs in self._tabs():
            for index, tab in enumerate(TABS):
                if tabs.isTabVisible(index) == (f"page-{tab}" in hide):
                    tabs.setTabVisible(index, f"page-{tab}" not in hide)
                if tabs.isTabEnabled(index) == (f"page-{tab}" in lock):
                    tabs.setTabEnabled(index, f"page-{tab}" not in lock)

    def _hold(
        self, allow: Callable[[QWidget, bool, Party], None], names: frozenset[str], held: set[QWidget]
    ) -> set[QWidget]:
        """Gives the widgets that are held now."""
        wanted = {widget for name in names for widget in self._whole(name)}
        for widget in held - wanted:
            if isValid(widget):
                allow(widget, True, "lesson")
        for widget in wanted - held:
            allow(widget, False, "lesson")
        return wanted

    def _whole(self, name: str) -> list[QWidget]:
        """A setting goes with its label. A page is left to its tab."""
        found = [] if name.startswith("page-") else self._named(name)
        return [each.parentWidget() or each for each in found] if name.startswith("setting-") else found

    @property
    def points_at_folded_sidebar(self) -> bool:
        return any(place in self._rings for place in self._places("fold", None))

    def point_at(self, pointers: Iterable[Pointer]) -> None:
        wanted = {place for pointer in pointers for place in self._places(*pointer)}
        folded = [sidebar for sidebar in self._named("sidebar") if sidebar.isHidden()]
        if any(sidebar.isAncestorOf(widget) for sidebar in folded for widget, _tab in wanted):
            wanted |= set(self._places("fold", None))
        for tabs in self._tabs():
            if self._is_building() and any(tabs.currentWidget().isAncestorOf(each) for each, _tab in wanted):
                wanted.add((tabs.tabBar(), tabs.currentIndex()))
        for key in self._rings.keys() - wanted:
            if isValid(ring := self._rings.pop(key)):
                ring.release()
        for key in wanted - self._rings.keys():
            self._rings[key] = _Ring(*key)

    def _places(self, name: str, layer: int | None) -> list[tuple[QWidget, int | None]]:
        if layer is not None:
            cards = [card for card in self._window.findChildren(LayerCard) if card.layer.id == layer]
            return [
                (widget, None)
                for card in cards
                for widget in (card.findChildren(QWidget, name) if card.property("selected") else [card])
            ]
        if name.startswith("page-"):
            index = TABS.index(name.removeprefix("page-"))
            return [(tabs.tabBar(), index) for tabs in self._tabs() if self.tab != TABS[index]]
        return [(widget, None) for widget in self._named(name)]
