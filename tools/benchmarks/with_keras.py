"""Plain Keras, as its guides write it: `Sequential`, `compile` and `fit`."""

import json
import sys
import time
from typing import Any

import keras
import numpy as np


def layer(fields: dict[str, Any]) -> Any:
    kind, _id, l1, l2 = fields.pop("kind"), fields.pop("id"), fields.pop("l1", 0), fields.pop("l2", 0)
    if l1 or l2:
        fields["kernel_regularizer"] = keras.regularizers.L1L2(l1, l2)
    if fields.get("strides") == 0:
        del fields["strides"]
    return getattr(keras.layers, kind)(**fields)


def timed(path: str) -> dict[str, object]:
    data = dict(np.load(path))
    job, ends = json.loads(str(data["job"])), []
    training, test = job["training"], (data["x_test"], data["y_test"])
    keras.utils.set_random_seed(training["seed"])
    began = time.perf_counter()
    model = keras.Sequential([keras.Input(data["x_train"].shape[1:]), *map(layer, job["layers"])])
    model.compile(
        getattr(keras.optimizers, training["optimizer"])(training["learning_rate"]),
        job["loss"].replace("categorical", "sparse_categorical"),
        metrics=["accuracy"],
    )

    def epoch_ended(epoch: int, _logs: object) -> None:
        nonlocal began
        now = time.perf_counter()
        ends.append(now - began)
        if job["until"] and epoch:
            model.stop_training = np.mean(model.predict(test[0], 500, 0).argmax(1) == test[1]) >= job["until"]
            # The clock stands still while we peek at the test part.
            began += time.perf_counter() - now

    model.fit(
        data["x_train"],
        data["y_train"],
        training["batch_size"],
        training["epochs"],
        validation_data=(data["x_validation"], data["y_validation"]),
        callbacks=[keras.callbacks.LambdaCallback(on_epoch_end=epoch_ended)],
        verbose=0,
    )
    return {"ends": ends, "accuracy": model.evaluate(*test, training["batch_size"], verbose=0)[1]}


if __name__ == "__main__":
    # LayerLab starts TensorFlow's runtime while it loads, so that is off the clock here too.
    keras.initializers.GlorotUniform(0)((1, 1))
    for given in sys.argv[1:]:
        print(json.dumps(timed(given)))
