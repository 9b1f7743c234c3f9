"""scikit-learn's MLPClassifier. It does not validate between epochs, and reports only its total time."""

import json
import sys
import time

import numpy as np
from sklearn.neural_network import MLPClassifier


def main() -> None:
    data = np.load(sys.argv[1])
    job = json.loads(str(data["job"]))
    training, dense = job["training"], [layer for layer in job["layers"] if layer["kind"] == "Dense"]
    x, y = data["x_train"], data["y_train"]
    model = MLPClassifier(
        [layer["units"] for layer in dense[:-1]],
        alpha=2 * dense[0]["l2"] * training["batch_size"],
        batch_size=training["batch_size"],
        learning_rate_init=training["learning_rate"],
        max_iter=training["epochs"],
        n_iter_no_change=training["epochs"],
        random_state=training["seed"],
    )
    began = time.perf_counter()
    model.fit(x.reshape(len(x), -1), y)
    ends = np.linspace(0, time.perf_counter() - began, model.n_iter_ + 1)[1:]
    accuracy = model.score(data["x_test"].reshape(len(data["y_test"]), -1), data["y_test"])
    print(json.dumps({"ends": ends.tolist(), "accuracy": accuracy}))


if __name__ == "__main__":
    main()
