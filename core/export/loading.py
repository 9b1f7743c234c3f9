"""The first half of a training script: load, split and prepare."""

from core.data.tables.spreadsheet import harmless
from core.export.columns import Columns, columns_of, encoding, has_missing_values
from core.export.syntax import INDENT, Lines, comment, listed, literal
from core.i18n import _, number
from core.project.project import Project
from core.project.stages import loss_name, output_shape

# The suffix that each part has in the script's variables, and its name in the data file.
SPLITS = {"train": "train", "val": "validation", "test": "test"}
_SCALERS = {"min-max": "MinMaxScaler", "standard": "StandardScaler"}


def needed_names(project: Project) -> set[str]:
    """What these steps import."""
    if len(project.source.shape) == 3:
        return {"np"}
    filler = "SimpleImputer" if project.layout and has_missing_values(project.layout) else ""
    return {"np", "pd", filler, _SCALERS.get(project.data.scaling, "")}


def load(project: Project, path: str) -> Lines:
    """`path` is code that gives the data file's path."""
    source = project.source
    classes = listed("classes = ", source.class_names) if source.classes else []
    if len(source.shape) == 3:
        return [f"data = np.load({path})", *classes]
    columns = columns_of(project)
    target = f"table[{literal(columns.target.name)}]"
    one_hot = _("Each category becomes its own column of 0s and 1s.")
    return [
        *_read_csv(columns, path),
        *(comment(one_hot) if any(field.categories for field in columns.inputs) else []),
        *encoding(columns.inputs),
        *classes,
        f"y = np.array([classes.index(name) for name in {target}])"
        if source.classes
        else f'y = {target}.to_numpy("float32")',
    ]


def _read_csv(columns: Columns, path: str) -> Lines:
    categories = [category for field in (*columns.inputs, columns.target) for category in field.categories]
    lines = [f"table = pd.read_csv({path})"]
    if categories:
        options = f'{INDENT}dtype=str, keep_default_na=False, na_values=[""],'
        why = _("Read as text, a category such as 1 or NA stays as it was written.")
        lines = [*comment(why), "table = pd.read_csv(", f"{INDENT}{path},", options, ")"]
    if any(not name.strip() or harmless(name) != name for name in columns.names):
        lines += listed("table.columns = ", columns.names)
    if marked := {harmless(category): category for category in categories if harmless(category) != category}:
        lines += comment(_("The file marks text that a spreadsheet would take for a formula."))
        lines += [
            *listed("marked = ", marked),
            *listed("table = table.replace(marked, ", marked.values(), ")"),
        ]
    return lines


def split(project: Project) -> Lines:
    lines = comment(_("These are the same three parts as in LayerLab."))
    if project.data.limit:
        why = _("The training part is cut down to at most {count} samples.")
        lines += comment(why.format(count=number(project.data.limit)))
    if len(project.source.shape) == 3:
        return lines + [f'x_{name}, y_{name} = data["x_{name}"], data["y_{name}"]' for name in SPLITS]
    lines.append(f"part = table[{literal(columns_of(project).split)}]")
    return lines + [
        f'x_{name}, y_{name} = x[part == "{split}"], y[part == "{split}"]' for name, split in SPLITS.items()
    ]


def prepare(project: Project) -> Lines:
    inputs = _scale_layer(project) if len(project.source.shape) == 3 else _scale_columns(project)
    return [*inputs, *_targets(project)]


def _scale_layer(project: Project) -> Lines:
    if project.data.scaling == "none":
        return []
    lines = comment(_("This layer scales the pixels inside the network."))
    if project.data.scaling == "standard":
        return [*lines, "scale = layers.Normalization()", "scale.adapt(x_train)"]
    if project.source.kind != "photos":
        return [*lines, "scale = layers.Rescaling(1 / 255)"]
    return [
        *lines,
        "low, high = x_train.min(axis=(0, 1, 2)), x_train.max(axis=(0, 1, 2))",
        "spread = np.maximum(high - low, 1)",
        "scale = layers.Rescaling((1 / spread).tolist(), offset=(low / spread * -1).tolist())",
    ]


def _scale_columns(project: Project) -> Lines:
    steps = {}
    if project.layout and has_missing_values(project.layout):
        steps["filler"] = 'SimpleImputer(strategy="median", keep_empty_features=True)'
    if project.data.scaling != "none":
        steps["scaler"] = f"{_SCALERS[project.data.scaling]}()"
    lines = comment(_("Measure on the training part only, so that the test stays fair.")) if steps else []
    for name, step in steps.items():
        lines.append(f"{name} = {step}.fit(x_train)")
        lines.append(f"x_train, x_val, x_test = map({name}.transform, [x_train, x_val, x_test])")
    return lines


def scales_target(project: Project) -> bool:
    return not project.source.classes and project.data.scaling != "none"


def has_one_hot_targets(project: Project) -> bool:
    is_sparse = loss_name(project) == "categorical_crossentropy"
    return bool(project.source.classes) and not is_sparse and output_shape(project) != (1,)


def _targets(project: Project) -> Lines:
    if scales_target(project):
        return [
            *comment(_("The network learns the target as a distance from its mean.")),
            "y_mean, y_std = y_train.mean(), y_train.std()",
            "y_train, y_val = (y_train - y_mean) / y_std, (y_val - y_mean) / y_std",
        ]
    if not has_one_hot_targets(project):
        return []
    return [
        *comment(_("This loss compares the outputs with a row of 0s that has one 1.")),
        *(f"y_{name} = keras.utils.to_categorical(y_{name}, len(classes))" for name in SPLITS),
    ]
