"""Start LayerLab: its window, or one of its commands."""

import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent))
    # LayerLab starts a second copy of itself to read a model file that could hang or crash it.
    if len(sys.argv) == 3 and sys.argv[1] == "--read-model":
        from core.files.keras.model_process import serve

        return serve(language=sys.argv[2])
    from core.cli.arguments import run
    from gui.shell.launch import open_window, write_report

    return run(sys.argv[1:], open_window, write_report)


if __name__ == "__main__":
    sys.exit(main())
