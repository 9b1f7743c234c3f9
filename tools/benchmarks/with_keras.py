"""Plain Keras, as its guides write it: `Sequential`, `compile` and `fit`."""

import json
import sys
import time

import keras
import numpy as np


def timed(path: str) -> dict[str, object]:
    data = dict(np.load(path))
    job, ends = json.loads(str(data["job"])), []
    training = job["training"]
    is_padded = job["loss"].startswith("sparse") and data["targets_train"].min() < 0
    keras.utils.set_random_seed(training["seed"])
    began = time.perf_counter()
    model = keras.models.model_from_json(job["keras"])
    model.compile(
        getattr(keras.optimizers, training["optimizer"])(training["learning_rate"]),
        # A negative target is a text's padding.
        keras.losses.SparseCategoricalCrossentropy(ignore_class=-1) if is_padded else job["loss"],
        metrics=[job["metric"]],
    )

    def accuracy() -> float:
        return float(np.mean(model.predict(data["x_test"], 500, 0).argmax(1) == data["y_test"]))

    def epoch_ended(epoch: int, _logs: object) -> None:
        nonlocal began
        now = time.perf_counter()
        ends.append(now - began)
        if job["until"] and epoch:
            model.stop_training = accuracy() >= job["until"]
            # The clock stands still while we peek at the test part.
            began += time.perf_counter() - now

    model.fit(
        data["x_train"],
        data["targets_train"],
        training["batch_size"],
        training["epochs"],
        validation_data=(data["x_validation"], data["targets_validation"]),
        callbacks=[keras.callbacks.LambdaCallback(on_epoch_end=epoch_ended)],
        verbose=0,
    )
    return {"ends": ends, "accuracy": accuracy() if job["until"] else None}


if __name__ == "__main__":
    # LayerLab starts TensorFlow's runtime while it loads, so that is off the clock here too.
    keras.initializers.GlorotUniform(0)((1, 1))
    for given in sys.argv[1:]:
        print(json.dumps(timed(given)))
