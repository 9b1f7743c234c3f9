"""Fetching the pretrained network from the model hub: LayerLab's one use of the network."""

import logging
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from core.data.pretrained import weights_file
from core.i18n import _
from core.paths import is_bundle
from core.problems import Problem

_PIECE_BYTES = 2**18


def download(progress: Callable[[float], object]) -> Path:
    """`progress` is told the share that has arrived. To cancel, raise a Problem from it."""
    if is_bundle():
        cause = _("This app comes with it, and its copy is missing or damaged. Unpack the app again.")
        raise Problem(_("The pretrained network could not be downloaded."), cause)
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    # Plain HTTP in small pieces: the other transport cannot be cancelled, and reports little progress.
    constants.HF_HUB_DISABLE_XET = True
    constants.DOWNLOAD_CHUNK_SIZE = _PIECE_BYTES

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True)
            self._arrived = options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            self._arrived += n or 0
            if self._arrived > weights_file.BYTES:
                raise ValueError("The file is larger than the expected one.")
            progress(self._arrived / weights_file.BYTES)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            fetched = hf_hub_download(
                weights_file.REPOSITORY,
                "model.safetensors",
                cache_dir=folder,
                local_dir=folder,
                token=False,
                tqdm_class=Reporter,
            )
        except Problem:
            raise
        except Exception as error:  # The client has many ways to fail, and the user has one thing to do.
            logging.getLogger(__name__).warning("The download failed", exc_info=error)
            cause = _("Check the internet connection and try again, or copy it from a computer that has it.")
            raise Problem(_("The pretrained network could not be downloaded."), cause) from error
        return weights_file.install(Path(fetched).read_bytes())
