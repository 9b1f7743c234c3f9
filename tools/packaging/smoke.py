"""Use a built archive as a teacher would. `python tools/bundle.py --smoke-test` runs this."""

import ctypes
import sys
import time
from pathlib import Path

import pillow_heif
from smoke_app import App, installed
from smoke_commands import CHECKS, SEVEN


def stays_open(app: App) -> str:
    with app.opened("--example", "digits") as process:
        time.sleep(30)
        assert process.poll() is None, f"it ended with status {process.returncode}"
    return "for 30 s"


def works_in_its_window(app: App) -> str:
    import smoke_window

    return smoke_window.train_and_draw(app, SEVEN)


def takes_a_video(app: App) -> str:
    import smoke_window

    return smoke_window.add_a_video(app)


def trains_in_its_window(app: App) -> str:
    import smoke_keyboard

    smoke_keyboard.train_and_save(app, app.home / "dígitos.layerlab")
    assert app.ask("predict", "--model", "dígitos.layerlab", "sete.jsonl")[0]["label"] == "7"
    return "and the weights that it saves read a drawn 7"


def says_there_is_no_display(app: App) -> str:
    done = app.run()
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1) and b"no display" in done.stderr, done
    return "in one line"


def main(archive: Path) -> None:
    sys.stdout.reconfigure(encoding="utf-8")
    pillow_heif.register_heif_opener()
    if sys.platform == "win32":
        # Wine starts its desktop for the first program to need it. Were that the app, the desktop would
        # inherit the pipes that its output is read from, and keep them open after the app has ended.
        ctypes.windll.user32.GetDesktopWindow()
    window = {
        "linux": (says_there_is_no_display, works_in_its_window, takes_a_video),
        "win32": (trains_in_its_window,),
        "darwin": (stays_open,),
    }[sys.platform]
    with installed(archive) as app:
        try:
            for check in (*CHECKS, *window):
                print(f"{check.__name__.replace('_', ' ')}: {check(app)}", flush=True)
        finally:
            log = app.log.read_text(encoding="utf-8") if app.log.exists() else ""
            print(log, end="")
    assert "Traceback" not in log, "the log holds a failure"
    assert "without the CPU shortcuts" not in log, "a part of TensorFlow is missing"
    print("The bundle works.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
