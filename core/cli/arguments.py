"""The command line: its arguments, and how a failure is reported. The commands are in `commands`."""

import argparse
import glob
import logging
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TYPE_CHECKING

from core import VERSION
from core.i18n import _, plain_minus, set_language, system_language
from core.paths import log_file
from core.problems import explained

if TYPE_CHECKING:
    from core.files.work import Work

BAD_INPUT = 2
COMMANDS = (
    "examples",
    "train",
    "predict",
    "generate",
    "evaluate",
    "inspect",
    "export",
    "download",
    "shortcut",
)
EXPORTS = ("keras", "h5", "weights", "json", "python", "r", "notebook")


def run(
    arguments: Sequence[str],
    open_window: Callable[[Path | None, str | None], int],
    write_report: "Callable[[Work, Path], None] | None" = None,
) -> int:
    """It is given the two functions that need Qt."""
    _prepare_output()
    set_language(system_language())
    try:
        if arguments and arguments[0] in COMMANDS:
            from core.cli import commands

            options = _command_parser().parse_args(arguments)
            _expand_wildcards(options)
            if write_report and options.command == "export" and options.to == "report":
                commands.report(options, write_report)
            else:
                with plain_minus():
                    getattr(commands, options.command)(options)
            return 0
        options = _window_parser().parse_args(arguments)
        return open_window(options.file, options.example)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except Exception as error:
        print(explained(error), file=sys.stderr)
        return BAD_INPUT


def _expand_wildcards(options: argparse.Namespace) -> None:
    """In each list of files. Windows leaves this to the program."""
    for name, value in vars(options).items():
        if isinstance(value, list) and all(isinstance(each, Path) for each in value):
            setattr(options, name, [found for pattern in value for found in _matching(pattern)])


def _matching(pattern: Path) -> list[Path]:
    if os.path.lexists(pattern):
        return [pattern]
    # Only * and ? are wildcards there.
    found = glob.glob(str(pattern).replace("[", "[[]"))  # noqa: PTH207
    return [Path(name) for name in sorted(found)] or [pattern]


def _prepare_output() -> None:
    for name in ("stdout", "stderr"):
        # A windowed Windows build has neither.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
        # Into a file or a pipe, Windows would write a code page that lacks most of the world's letters.
        wants_utf8 = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
        with suppress(AttributeError):
            getattr(sys, name).reconfigure(encoding="utf-8" if wants_utf8 else None, errors="replace")
    handler: logging.Handler = logging.NullHandler()
    with suppress(OSError):
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=10**6, backupCount=1, encoding="utf-8")
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.captureWarnings(True)


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="layerlab",
        description=_("Opens the LayerLab window."),
        epilog=_("Other commands, each with its own --help: {names}.").format(names=", ".join(COMMANDS)),
    )
    parser.add_argument("--version", action="version", version=f"LayerLab {VERSION}")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("file", nargs="?", type=Path, metavar="FILE", help=_("a project, a model or data"))
    what.add_argument("--example", metavar="NAME", help=_("one of the built-in examples"))
    return parser


def _command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="layerlab")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, description: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, description=description)
        added.add_argument("--json", action="store_true", help=_("print the result as JSON"))
        return added

    def data_options(added: argparse.ArgumentParser) -> None:
        added.add_argument("--target", metavar="COLUMN", help=_("the column to predict"))
        added.add_argument(
            "--as",
            dest="job",
            choices=("table", "series", "messages", "text"),
            help=_("how to read a table, in place of the guess"),
        )
        added.add_argument("--series", metavar="NAME", help=_("which of a table’s series to forecast"))
        added.add_argument("--size", type=int, metavar="N", help=_("the side of an image folder’s pictures"))
        added.add_argument("--grey", action="store_true", help=_("read an image folder without colour"))

    command("examples", _("Lists the built-in examples."))
    train = command("train", _("Trains a network at full speed."))
    what = train.add_mutually_exclusive_group(required=True)
    what.add_argument("file", nargs="?", type=Path, metavar="FILE", help=_("a project, trained afresh"))
    what.add_argument("--example", metavar="NAME", help=_("one of the built-in examples"))
    what.add_argument("--data", type=Path, metavar="PATH", help=_("a table, a text or an image folder"))
    data_options(train)
    train.add_argument("--seed", type=int, metavar="N", help=_("the seed of the weights and of the split"))
    train.add_argument("--epochs", type=int, metavar="N", help=_("how many epochs to train"))
    train.add_argument("--class-weights", action="store_true", help=_("count each class equally in the loss"))
    train.add_argument("--continue", dest="resume", action="store_true", help=_("go on from FILE’s weights"))
    train.add_argument("--device", default="auto", help=_("auto, CPU or a name such as GPU:0"))
    train.add_argument("--out", type=Path, metavar="FILE", help=_("where to save the trained project"))
    predict = command("predict", _("Asks a trained network about pictures, a strokes file or a table."))
    predict.add_argument(
        "--model",
        type=Path,
        metavar="FILE",
        help=_("a project or a Keras model; by default, the digit reader"),
    )
    predict.add_argument(
        "--data", type=Path, metavar="PATH", help=_("the data that a Keras model learned from")
    )
    predict.add_argument("--target", metavar="COLUMN", help=_("the column to predict"))
    predict.add_argument("--scaling", metavar="NAME", help=_("how a Keras model’s inputs were scaled"))
    predict.add_argument("--ahead", type=int, default=1, metavar="N", help=_("how many steps to forecast"))
    predict.add_argument("inputs", nargs="+", type=Path, metavar="INPUT")
    generate = command("generate", _("Has a next-character network write text, or invent names."))
    generate.add_argument(
        "model", type=Path, metavar="FILE", help=_("a project, or a model exported from one")
    )
    generate.add_argument("--prompt", default="", metavar="TEXT", help=_("how each sample begins"))
    generate.add_argument("--count", type=int, metavar="N", help=_("how many samples to write"))
    generate.add_argument(
        "--length", type=int, metavar="N", help=_("how many characters to add to the prompt")
    )
    generate.add_argument(
        "--temperature", type=float, metavar="T", help=_("0 always takes the likeliest character")
    )
    generate.add_argument("--seed", type=int, metavar="N", help=_("the same seed writes the same samples"))
    generate.set_defaults(data=None, target=None, scaling=None)
    evaluate = command("evaluate", _("Scores each project’s final run."))
    evaluate.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help=_("a project, or a folder of them")
    )
    evaluate.add_argument(
        "--data", type=Path, metavar="PATH", help=_("labelled data; by default, each project’s own test part")
    )
    evaluate.add_argument(
        "--csv", type=Path, metavar="OUT", help=_("where to save the marks as a spreadsheet")
    )
    inspect = command("inspect", _("Shows how a table or an image folder is read."))
    inspect.add_argument("data", type=Path, metavar="PATH")
    data_options(inspect)
    export = command("export", _("Exports a project as a model, as code or as a report."))
    export.add_argument("file", type=Path, metavar="FILE")
    export.add_argument("--to", required=True, choices=(*EXPORTS, "report"))
    export.add_argument("--out", required=True, type=Path, metavar="PATH")
    download = command("download", _("Gets the pretrained photo network into LayerLab’s folder."))
    download.add_argument(
        "--from", dest="place", type=Path, metavar="FOLDER", help=_("copy it from here, with no internet")
    )
    command("shortcut", _("Adds LayerLab to the system’s menu, and opens .layerlab files with it."))
    return parser
