"""Time LayerLab beside Keras's `fit`, PyTorch, JAX and scikit-learn, for docs/performance.md.

python tools/bench.py --peers PYTHON [--turns N] [--processor NAME] [ROW ...]
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks import training
from benchmarks.contest import HEADER, PROCESSORS, Contest

# Each row takes the Contest and yields Results.
ROWS = training.ROWS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}; all by default")
    parser.add_argument("--peers", type=Path, help="a Python that has PyTorch, JAX and scikit-learn")
    parser.add_argument("--turns", type=int, default=5, help="how often each contestant runs; 5 by default")
    parser.add_argument("--processor", choices=PROCESSORS, default="native", help="the one to stand in for")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row called {unknown[0]}")
    print(HEADER)
    with tempfile.TemporaryDirectory() as folder:
        contest = Contest(Path(folder), options.peers, options.turns, options.processor)
        for name in options.rows or ROWS:
            for result in ROWS[name](contest):
                print(result.line(), flush=True)


if __name__ == "__main__":
    main()
