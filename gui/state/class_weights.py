"""The button that switches class weights on, for the views that tell of a dominant class."""

from collections.abc import Callable

from core.i18n import _
from core.project.stages import can_weigh_classes
from gui.state.document import Document


def class_weights_offer(document: Document) -> tuple[tuple[str, Callable[[], None]], ...]:
    def switch_on() -> None:
        document.edit(document.project.with_training(class_weights=True), _("Class weights"))

    is_off = can_weigh_classes(document.project) and not document.project.training.class_weights
    return ((_("Use class weights"), switch_on),) if is_off else ()
