"""The second half of a training script: compile, fit, evaluate and plot."""

from core.export.loading import has_one_hot_targets, scales_target
from core.export.syntax import INDENT, Lines, call, comment, literal
from core.i18n import _
from core.project import schedules
from core.project.project import Project
from core.project.stages import loss_name, weighs_classes
from core.project.training import Training


def _by_rule(training: Training) -> bool:
    return training.optimizer == "Perceptron"


def _batch_size(training: Training) -> int:
    return 1 if _by_rule(training) else training.batch_size


def schedule(training: Training) -> Lines:
    """Code that defines `rate`, or none when the rate is constant."""
    rate, kinds = training.learning_rate, "keras.optimizers.schedules"
    lines = [f"steps = {training.epochs} * int(np.ceil(len(x_train) / {_batch_size(training)}))"]
    match training.schedule:
        case "steps":
            drops = ", ".join(f"int({share} * steps)" for share in schedules.DROPS_AT)
            rates = ", ".join(f"{rate * schedules.DROP**n:.6g}" for n in range(len(schedules.DROPS_AT) + 1))
            return [*lines, f"rate = {kinds}.PiecewiseConstantDecay(", f"{INDENT}[{drops}], [{rates}]", ")"]
        case "cosine":
            return [*lines, f"rate = {kinds}.CosineDecay({rate}, steps)"]
        case "warm-up":
            return [
                *lines,
                f"climb = int({schedules.WARM_UP} * steps)",
                f"rate = {kinds}.CosineDecay(",
                f"{INDENT}0.0, steps - climb, warmup_target={rate}, warmup_steps=climb",
                ")",
            ]
    return []


def compile_model(project: Project) -> Lines:
    training, lines = project.training, schedule(project.training)
    options = {}
    if training.optimizer == "SGD" and training.momentum:
        options["momentum"] = training.momentum
    if training.optimizer == "AdamW":
        options["weight_decay"] = training.weight_decay
    kind, loss = training.optimizer, loss_name(project)
    if _by_rule(training):
        kind, loss = "SGD", "mean_squared_error"
    rate = f"learning_rate={'rate' if lines else training.learning_rate}"
    return [
        *lines,
        "model.compile(",
        f"{INDENT}optimizer={call(f'keras.optimizers.{kind}', rate, **options)},",
        f'{INDENT}loss="{"sparse_" if loss == "categorical_crossentropy" else ""}{loss}",',
        *([] if not project.source.classes else [f'{INDENT}metrics=["accuracy"],']),
        ")",
    ]


def _class_numbers(project: Project, targets: str) -> str:
    return f"{targets}.argmax(axis=1)" if has_one_hot_targets(project) else targets


def fit(project: Project) -> Lines:
    training = project.training
    lines, callbacks = [], []
    arguments = ["x_train, y_train", "validation_data=(x_val, y_val)"]
    arguments += [f"epochs={training.epochs}", f"batch_size={_batch_size(training)}"]
    if weighs_classes(project):
        train, validation = (_class_numbers(project, name) for name in ("y_train", "y_val"))
        lines += [
            *comment(_("A mistake on a rare class costs more, in training and in the validation loss.")),
            f"counts = np.bincount({train}, minlength={len(project.source.classes)})",
            "weights = [counts.sum() / np.count_nonzero(counts) / count if count else 1 for count in counts]",
        ]
        arguments[1] = f"validation_data=(x_val, y_val, np.take(weights, {validation}))"
        arguments.append("class_weight=dict(enumerate(weights))")
    if training.patience:
        stop = call("keras.callbacks.EarlyStopping", patience=training.patience, restore_best_weights=True)
        lines.append(f"early_stop = {stop}")
        callbacks.append("early_stop")
    if _by_rule(training):
        lines += [
            "class StopWhenAllRight(keras.callbacks.Callback):",
            f"{INDENT}def on_epoch_end(self, epoch, logs):",
            f'{INDENT * 2}self.model.stop_training |= logs["accuracy"] == 1',
            "",
            "",
        ]
        callbacks.append("StopWhenAllRight()")
        arguments.append("shuffle=False")
    if callbacks:
        arguments.append(f"callbacks=[{', '.join(callbacks)}]")
    return [*lines, "history = model.fit(", *(f"{INDENT}{each}," for each in [*arguments, "verbose=2"]), ")"]


def _report(label: str, value: str, spec: str) -> str:
    return f'print({literal(label)}, f"{{{value}:{spec}}}")'


def evaluate(project: Project) -> Lines:
    if project.source.classes:
        return [
            "loss, accuracy = model.evaluate(x_test, y_test, verbose=0)",
            _report(_("Test accuracy:"), "accuracy", ".4f"),
        ]
    own_units = " * y_std + y_mean" if scales_target(project) else ""
    return [
        *comment(_("The errors are in the target’s own units.")),
        f"predicted = model.predict(x_test, verbose=0)[:, 0]{own_units}",
        _report(_("Test R²:"), "r2_score(y_test, predicted)", ".4f"),
        _report(_("Test MAE:"), "mean_absolute_error(y_test, predicted)", ".5g"),
        _report(_("Test RMSE:"), "mean_squared_error(y_test, predicted) ** 0.5", ".5g"),
    ]


def plot() -> Lines:
    return [
        "epochs = np.array(history.epoch) + 1",
        f'plt.plot(epochs, history.history["loss"], label={literal(_("Training"))})',
        f'plt.plot(epochs, history.history["val_loss"], label={literal(_("Validation"))})',
        f"plt.xlabel({literal(_('Epoch'))})",
        f"plt.ylabel({literal(_('Loss'))})",
        "plt.legend()",
        "plt.show()",
    ]
