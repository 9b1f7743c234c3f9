"""The few lines that come with an exported model, and take it from a raw row or picture to an answer."""

from core.data.preparation import Preparation
from core.export.columns import columns_of, encoding
from core.export.syntax import INDENT, Lines, comment, imports, listed, literal
from core.i18n import _
from core.project.project import Project
from core.project.stages import last_activation, output_shape
from core.samples import dataset


def prediction_script(project: Project, preparation: Preparation, model_file: str) -> str:
    source = project.source
    pictures = len(source.shape) == 3
    lines = [
        *imports({"Path", "keras", "np", "Image" if pictures else "pd"}),
        "",
        *comment(_("The scaling is inside the model, so it takes raw numbers.")),
        f"model = keras.models.load_model(Path(__file__).with_name({literal(model_file)}), compile=False)",
        *(listed("classes = ", source.class_names) if source.classes else []),
        "",
        "",
        *(_from_picture(project) if pictures else _from_row(project, preparation)),
        *_answer(project),
        "",
        "",
        'if __name__ == "__main__":',
        *(_picture_example() if pictures else _row_example(project, preparation)),
    ]
    return "\n".join(lines) + "\n"


def _indented(*lines: str) -> Lines:
    return [INDENT + line for line in lines]


def _from_row(project: Project, preparation: Preparation) -> Lines:
    inputs = columns_of(project).inputs
    return [
        "def predict(row):",
        *comment(_("The row is a dict with a value for each input, and None for a gap."), INDENT),
        f"{INDENT}cells = {{name: np.nan if cell is None else str(cell) for name, cell in row.items()}}",
        f"{INDENT}table = pd.DataFrame([cells])",
        *encoding(inputs, INDENT),
        *_as_in_training(project),
        *comment(_("A gap is filled with the median of the training part."), INDENT),
        *listed(f"{INDENT}medians = ", preparation.fill),
        f'{INDENT}x = np.where(np.isnan(x), medians, x).astype("float32")',
    ]


def _as_in_training(project: Project) -> Lines:
    """A column's code for a gap is a gap, and a category that training never saw counts as none."""
    missing_codes = {
        use.name: use.missing_code
        for use in project.data.setting("columns") or ()
        if use.missing_code is not None
    }
    lines, unseen, place = [], [], 0
    for field in columns_of(project).inputs:
        if field.name in missing_codes and not field.categories:
            lines.append(f"x[x[:, {place}] == {missing_codes[field.name]}, {place}] = np.nan")
        # Scaling already turns a column that never varied into 0.
        if field.categories and project.data.scaling == "none":
            data = dataset.load(project)
            unseen += [
                p for p in range(place, place + len(field.categories)) if not data.inputs[data.train, p].any()
            ]
        place += len(field.categories) or 1
    return _indented(*lines, *(listed("x[:, ", unseen, "] = 0") if unseen else []))


def _from_picture(project: Project) -> Lines:
    height, width, channels = project.source.shape
    steps = _("The same steps as in LayerLab: upright, on white, and squeezed to size.")
    like_mnist = _("Unlike LayerLab, this does not look for the digit: it must be cropped and centred.")
    return [
        "def predict(path):",
        *comment(like_mnist if project.source.kind == "digits" else steps, INDENT),
        *_indented(
            "picture = Image.open(path)",
            f"picture.draft(None, ({height}, {height}))",
            'picture = ImageOps.exif_transpose(picture).convert("RGBA")',
            f"picture = picture.reduce(max(1, min(picture.size) // {height}))",
            'picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)',
            f'picture = picture.convert("{"RGB" if channels == 3 else "L"}")',
            f"picture = picture.resize(({width}, {height}), Image.Resampling.BILINEAR)",
            f'x = np.asarray(picture, "float32").reshape(1, {height}, {width}, {channels})',
        ),
        *([] if project.source.kind == "photos" else _light_on_black()),
    ]


def _light_on_black() -> Lines:
    return [
        *comment(_("The training pictures are light on black, so one on white is inverted."), INDENT),
        *_indented(
            "if np.median([x[0, [0, -1]].ravel(), x[0, :, [0, -1]].ravel()]) > 127:", "    x = 255 - x"
        ),
    ]


def _answer(project: Project) -> Lines:
    """The same as core.data.preparation.probabilities, with only the steps that this network can need."""
    lines = ["outputs = model.predict(x, verbose=0)[0]"]
    if not project.source.classes:
        return _indented(*lines, "return float(outputs[0])")
    one_unit, activation = output_shape(project) == (1,), last_activation(project)
    if one_unit:
        lines.append("outputs = np.array([1 - outputs[0], outputs[0]])")
    if activation != "softmax" and not (one_unit and activation in ("sigmoid", "threshold")):
        lines += [
            "outputs = outputs.clip(0) if outputs.max() > 0 else np.exp(outputs - outputs.max())",
            "outputs /= outputs.sum()",
        ]
    return _indented(*lines, "return dict(zip(classes, outputs.tolist()))")


def _picture_example() -> Lines:
    return _indented(f"print(predict(input({literal(_('Path of a picture:') + ' ')})))")


def _row_example(project: Project, preparation: Preparation) -> Lines:
    lines, place = [], 0
    for field in columns_of(project).inputs:
        value = field.categories[0] if field.categories else float(f"{preparation.fill[place]:.6g}")
        lines.append(f"{INDENT}{literal(field.name)}: {literal(value)},")
        place += len(field.categories) or 1
    return _indented("print(predict({", *lines, "}))")
