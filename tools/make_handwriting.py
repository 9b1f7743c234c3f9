"""Generate the pictures that the Handwriting dataset adds to MNIST: python -m tools.make_handwriting"""

import numpy as np

import resources
from tools.handwriting.samples import forms, scribbles
from tools.handwriting.scribbles import TAUGHT

FORMS, SCRIBBLES = 30_000, 7_000
# Six greys keep the file small, and a line still looks smooth.
_GREY_STEP = 51


def main() -> None:
    rng = np.random.default_rng(0)
    kinds = [forms(FORMS, rng), scribbles(TAUGHT, SCRIBBLES, rng)]
    pictures, labels = (np.concatenate(arrays) for arrays in zip(*kinds, strict=True))
    rounded = np.rint(pictures[..., 0] / _GREY_STEP).astype(np.uint8) * _GREY_STEP
    path = resources.path("datasets", "handwriting.npz")
    np.savez_compressed(path, x_train=rounded, y_train=labels.astype(np.int8))


if __name__ == "__main__":
    main()
