"""The second half of a training script: compile, fit and plot."""

from core.export.languages import PYTHON, Language
from core.export.syntax import INDENT, Lines, comment
from core.export.tasks.writer import TaskWriter
from core.i18n import _
from core.project import schedules
from core.project.project import Project
from core.project.stages import loss_name
from core.project.training import Training

_SCHEDULES = "keras.optimizers.schedules"


def _by_rule(training: Training) -> bool:
    return training.optimizer == "Perceptron"


def _batch_size(training: Training) -> int:
    return 1 if _by_rule(training) else training.batch_size


def schedule(training: Training, language: Language = PYTHON) -> Lines:
    """Code that defines `rate`, or none when the rate is constant."""
    rate, size = training.learning_rate, _batch_size(training)
    batches = language.pick(
        python=f"int(np.ceil(len(x_train) / {size}))", r=f"ceiling(nrow(x_train) / {size})"
    )
    floor = language.pick(python="int", r="floor")
    cosine = language.pick(python=f"{_SCHEDULES}.CosineDecay", r="learning_rate_schedule_cosine_decay")
    lines = [language.assign("steps", f"{training.epochs} * {batches}")]
    match training.schedule:
        case "steps":
            drops = ", ".join(f"{floor}({share} * steps)" for share in schedules.DROPS_AT)
            rates = ", ".join(f"{rate * schedules.DROP**n:.6g}" for n in range(len(schedules.DROPS_AT) + 1))
            kind, arguments = language.pick(
                python=(f"{_SCHEDULES}.PiecewiseConstantDecay", f"[{drops}], [{rates}]"),
                r=("learning_rate_schedule_piecewise_constant_decay", f"c({drops}), c({rates})"),
            )
            return [*lines, language.assign("rate", f"{kind}("), language.indent + arguments, ")"]
        case "cosine":
            return [*lines, language.assign("rate", f"{cosine}({rate}, steps)")]
        case "warm-up":
            climbing = (
                language.argument("warmup_target", str(rate)),
                language.argument("warmup_steps", "climb"),
            )
            return [
                *lines,
                language.assign("climb", f"{floor}({schedules.WARM_UP} * steps)"),
                language.assign("rate", f"{cosine}("),
                f"{language.indent}0.0, steps - climb, {', '.join(climbing)}",
                ")",
            ]
    return []


def compile_model(task: TaskWriter) -> Lines:
    project, language = task.project, task.language
    training, lines = project.training, schedule(project.training, language)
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
    rate = language.argument("learning_rate", "rate" if lines else str(training.learning_rate))
    optimizer = language.argument("optimizer", language.call(language.optimizer(kind), rate, **options))
    opening = language.pick(python="model.compile(", r="model |> compile(")
    return [*lines, *language.one_to_a_line(opening, [optimizer, *task.loss_and_metrics(loss)])]


def fit(task: TaskWriter) -> Lines:
    training, language = task.project.training, task.language
    lines, fitting_on = task.fit_data()
    callbacks, arguments = [], ["x_train, y_train", *fitting_on]
    arguments += language.arguments({"epochs": training.epochs, "batch_size": _batch_size(training)})
    if training.patience:
        kind = language.pick(python="keras.callbacks.EarlyStopping", r="callback_early_stopping")
        stop = language.call(kind, patience=training.patience, restore_best_weights=True)
        lines.append(language.assign("early_stop", stop))
        callbacks.append("early_stop")
    if _by_rule(training):
        lines += _stop_when_all_right(language)
        callbacks.append(language.pick(python="StopWhenAllRight()", r="stop_when_all_right"))
        arguments += language.arguments({"shuffle": False})
    if names := ", ".join(callbacks):
        arguments.append(language.pick(python=f"callbacks=[{names}]", r=f"callbacks = list({names})"))
    opening = language.pick(python="history = model.fit(", r="history <- model |> fit(")
    lines += language.one_to_a_line(opening, [*arguments, language.argument("verbose", "2")])
    return [*lines, *_kept_epoch(task)] if training.patience else lines


def _stop_when_all_right(language: Language) -> Lines:
    return language.pick(
        python=[
            "class StopWhenAllRight(keras.callbacks.Callback):",
            f"{INDENT}def on_epoch_end(self, epoch, logs):",
            f'{INDENT * 2}self.model.stop_training |= logs["accuracy"] == 1',
            *language.gap,
        ],
        r=[
            "stop_when_all_right <- callback_lambda(on_epoch_end = function(epoch, logs) {",
            "  if (logs$accuracy == 1) model$stop_training <- TRUE",
            "})",
        ],
    )


def _kept_epoch(task: TaskWriter) -> Lines:
    why = _("The network has gone back to its weights from the epoch with the lowest validation loss.")
    label = task.language.literal(_("Kept epoch:"))
    finding, printing = task.language.pick(
        python=("kept_epoch = early_stop.best_epoch + 1", f"print({label}, kept_epoch)"),
        r=("kept_epoch <- which.min(history$metrics$val_loss)", f'cat({label}, kept_epoch, "\\n")'),
    )
    return [*comment(why), finding, *task.validation_score(), printing, task.report_validation("score")]


def plot(project: Project, language: Language) -> Lines:
    curves = {"loss": language.literal(_("Training"))}
    if project.data.has_validation:
        curves["val_loss"] = language.literal(_("Validation"))
    kept = [language.literal(_("Kept epoch"))] if project.training.patience else []
    across, up = language.literal(_("Epoch")), language.literal(_("Loss"))
    return language.pick(
        python=[
            "epochs = np.array(history.epoch) + 1",
            *(
                f'plt.plot(epochs, history.history["{name}"], label={label})'
                for name, label in curves.items()
            ),
            *(f'plt.axvline(kept_epoch, color="grey", linestyle="--", label={label})' for label in kept),
            f"plt.xlabel({across})",
            f"plt.ylabel({up})",
            "plt.legend()",
            "plt.show()",
        ],
        r=[
            f"curves <- {language.call('cbind', *(f'history$metrics${name}' for name in curves))}",
            f'matplot(curves, type = "l", lty = 1, xlab = {across}, ylab = {up})',
            *(["abline(v = kept_epoch, col = 3)"] if kept else []),
            f'legend("topright", {language.call("c", *curves.values(), *kept)}, col = 1:3, lty = 1)',
        ],
    )
