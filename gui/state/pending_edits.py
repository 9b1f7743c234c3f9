"""Edits that the user has made, while another thread is still working them out."""

from collections.abc import Callable


class PendingEdits:
    def __init__(self) -> None:
        self._busy: set[object] = set()
        self._waiting: Callable[[], object] | None = None

    def mark(self, editor: object, is_busy: bool) -> None:
        """An editor is no longer busy once its last edit is in the document."""
        if is_busy:
            self._busy.add(editor)
            return
        self._busy.discard(editor)
        if self._waiting and not self._busy:
            action, self._waiting = self._waiting, None
            action()

    def put_off(self, action: Callable[[], object]) -> bool:
        """Whether there are edits to wait for. If so, `action` follows them, in place of any earlier one."""
        if self._busy:
            self._waiting = action
        return bool(self._busy)

    def drop_waiting(self) -> None:
        self._waiting = None
