"""Time LayerLab beside Keras's `fit`, PyTorch and scikit-learn, and print the table of docs/performance.md.

python tools/bench.py --peers PYTHON [--turns N] [ROW ...]
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks import training
from benchmarks.contest import Contest

# Each row takes the Contest and yields Results.
ROWS = training.ROWS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}; all by default")
    parser.add_argument("--peers", type=Path, help="a Python that has PyTorch and scikit-learn")
    parser.add_argument("--turns", type=int, default=5, help="how often each contestant runs; 5 by default")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row called {unknown[0]}")
    print("| Work | Measured | Result | Target | Met |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        contest = Contest(Path(folder), options.peers, options.turns)
        for name in options.rows or ROWS:
            for result in ROWS[name](contest):
                print(result.line(), flush=True)


if __name__ == "__main__":
    main()
