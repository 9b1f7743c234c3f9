"""Start LayerLab: its window, or one of its commands."""

import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent))
    from core.cli.arguments import run
    from gui.shell.launch import open_window

    return run(sys.argv[1:], open_window)


if __name__ == "__main__":
    sys.exit(main())
