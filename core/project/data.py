"""Which data a network learns from, and how it is split and scaled."""

from typing import Annotated, Any

from msgspec.structs import force_setattr, replace

from core.data.sources import SOURCES, Source
from core.data.splits import SplitSettings
from core.i18n import N_
from core.settings import setting as declared_setting


class Data(SplitSettings, frozen=True, kw_only=True):
    source: Source = SOURCES["mnist"]
    limit: Annotated[
        int,
        declared_setting(
            N_("Train on only"),
            N_("Use just this many training samples, to see what little data does."),
            high=1_000_000,
            step=0,
            zero=N_("all"),
        ),
    ] = 0
    scaling: Annotated[
        str,
        declared_setting(
            N_("Scaling"),
            N_("Min-max gives 0 to 1; standard gives mean 0 and spread 1. Measured on the training part."),
            choices={
                "none": N_("none"),
                "min-max": N_("min-max"),
                "standard": N_("standard"),
            },
        ),
    ] = "min-max"

    def __post_init__(self) -> None:
        force_setattr(self, "source", self.source.for_split(self))

    @staticmethod
    def of(source: Source, **settings: Any) -> "Data":
        """With the settings that suit the source, except for those given."""
        return Data(source=source).changed(**{**source.description.defaults, **settings})

    @property
    def unused_settings(self) -> list[str]:
        """Those that change nothing for this source."""
        unused = [*self.source.unused_settings, *(() if self.source.split_choices else ["split"])]
        # The samples within a limit are always chosen at random.
        return [name for name in unused if not (name == "split_seed" and self.limit)]

    @property
    def has_validation(self) -> bool:
        """A validation part that the files name is there whatever the share."""
        if "validation" in self.source.missing_splits:
            return False
        return self.validation > 0 or "validation" in self.source.unused_settings

    @property
    def has_test(self) -> bool:
        return "test" not in self.source.missing_splits

    def setting(self, name: str) -> Any:
        """One of the fields above, or of the source's own. None if this source has no such setting."""
        return getattr(self.source, name, getattr(self, name, None))

    def changed(self, **settings: Any) -> "Data":
        """Each setting is one of the source's own, such as `noise`, or one of the fields above."""
        own = {name: settings.pop(name) for name in self.source.__struct_fields__ if name in settings}
        return replace(self, **{"source": replace(self.source, **own), **settings})
