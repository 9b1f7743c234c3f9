"""Naming what differs between two projects, such as “Dense 8 → 28”."""

from difflib import SequenceMatcher
from typing import Any

from msgspec.structs import replace

from core.i18n import _, ngettext, number, percent
from core.project.layers import Layer
from core.project.project import Project
from core.runs.run import Run
from core.settings import Setting, settings_of

# A layer's main setting needs no name: “Dense 8 → 28”.
_MAIN = ("units", "filters", "rate", "activation")


def setting_text(setting: Setting, value: Any) -> str:
    if setting.choices:
        return _(setting.choices[value])
    if isinstance(value, bool):
        return _("on") if value else _("off")
    if value == 0 and setting.zero:
        return _(setting.zero)
    if setting.share:
        return percent(value, 0 if round(value * 100.0, 1).is_integer() else 1)
    return number(value, "d" if isinstance(value, int) else "g")


def _settings(before: Any, after: Any, unnamed: tuple[str, ...] = ()) -> list[str]:
    found = []
    for name, setting in settings_of(type(before)).items():
        old, new = (setting_text(setting, getattr(each, name)) for each in (before, after))
        if old != new:
            found.append(f"{old} → {new}" if name in unnamed else f"{_(setting.label)} {old} → {new}")
    return found


def _layers(before: list[Layer], after: list[Layer]) -> list[str]:
    found = []
    for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        gone, come = (before[a:b], after[c:d]) if tag != "equal" else ([], [])
        while gone and come and gone[0].kind == come[0].kind:
            old, new = gone.pop(0), come.pop(0)
            changes = _settings(old, new, _MAIN)
            if old.trainable != new.trainable:
                changes.append(_("unlocked") if new.trainable else _("locked"))
            found += [f"{old.kind} {change}" for change in changes]
        found += [f"− {layer.kind} {layer.summary()}".strip() for layer in gone]
        found += [f"+ {layer.kind} {layer.summary()}".strip() for layer in come]
    return found


def origin(run: Run) -> list[str]:
    """Where its weights came from, unless they were fresh."""
    if run.first_epoch:
        return [_("continued from epoch {epoch}").format(epoch=number(round(run.first_epoch, 1), ",g"))]
    text = ngettext(
        "kept the weights of {count} layer", "kept the weights of {count} layers", run.kept_layers
    )
    return [text.format(count=run.kept_layers)] if run.kept_layers else []


def _data(before: Project, after: Project) -> list[str]:
    if not before.source.is_same(after.source):
        return [f"{before.source.title} → {after.source.title}"]
    found = [*_settings(before.source, after.source), *_settings(before.data, after.data)]
    if before.source.derived != after.source.derived:
        found.append(" → ".join(", ".join(each.source.input_names) for each in (before, after)))
    if not found and before.data_only != after.data_only:
        return [_("other samples or columns")]
    return found


def differences(before: Project, after: Project) -> list[str]:
    old, new = ([replace(layer, id=0) for layer in each.layers] for each in (before, after))
    return [
        *_data(before, after),
        *_layers(old, new),
        *_settings(before.training, after.training),
        *_settings(before.training.augmentation, after.training.augmentation),
    ]
