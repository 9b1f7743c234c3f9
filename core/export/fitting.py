"""The second half of a training script: compile, fit and plot."""

from core.export.syntax import INDENT, Lines, call, comment, literal
from core.export.writers import task_writer
from core.i18n import _
from core.project import schedules
from core.project.project import Project
from core.project.stages import loss_name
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
    if loss == "categorical_crossentropy" and not project.source.has_scribbles:
        loss = f"sparse_{loss}"
    rate = f"learning_rate={'rate' if lines else training.learning_rate}"
    return [
        *lines,
        "model.compile(",
        f"{INDENT}optimizer={call(f'keras.optimizers.{kind}', rate, **options)},",
        *(f"{INDENT}{each}," for each in task_writer(project).loss_and_metrics(loss)),
        ")",
    ]


def fit(project: Project) -> Lines:
    training = project.training
    lines, fitting_on = task_writer(project).fit_data()
    callbacks, arguments = [], ["x_train, y_train", *fitting_on]
    arguments += [f"epochs={training.epochs}", f"batch_size={_batch_size(training)}"]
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
    lines += ["history = model.fit(", *(f"{INDENT}{each}," for each in [*arguments, "verbose=2"]), ")"]
    return [*lines, *_kept_epoch(project)] if training.patience else lines


def _kept_epoch(project: Project) -> Lines:
    why = _("The network has gone back to its weights from the epoch with the lowest validation loss.")
    return [
        *comment(why),
        "kept_epoch = early_stop.best_epoch + 1",
        f'score = history.history["val_{task_writer(project).reported_metric}"][early_stop.best_epoch]',
        f"print({literal(_('Kept epoch:'))}, kept_epoch)",
        task_writer(project).report_validation("score"),
    ]


def plot(project: Project) -> Lines:
    validation = f'plt.plot(epochs, history.history["val_loss"], label={literal(_("Validation"))})'
    mark = f'plt.axvline(kept_epoch, color="grey", linestyle="--", label={literal(_("Kept epoch"))})'
    return [
        "epochs = np.array(history.epoch) + 1",
        f'plt.plot(epochs, history.history["loss"], label={literal(_("Training"))})',
        *([validation] if project.data.has_validation else []),
        *([mark] if project.training.patience else []),
        f"plt.xlabel({literal(_('Epoch'))})",
        f"plt.ylabel({literal(_('Loss'))})",
        "plt.legend()",
        "plt.show()",
    ]
