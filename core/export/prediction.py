"""The few lines that come with an exported model, and take it from a raw row or picture to an answer."""

from core.data.preparation import Preparation
from core.export.own_code import import_lines
from core.export.syntax import Uses, comment, indented, literal
from core.export.writers import input_writer, task_writer
from core.i18n import _
from core.project.project import Project


def own_code_used(project: Project) -> Uses:
    return {**input_writer(project).uses, **task_writer(project).uses}


def prediction_script(project: Project, preparation: Preparation, model_file: str, package: str) -> str:
    """It expects `model_file`, and LayerLab's own code as `package`, in its own folder."""
    inputs, task = input_writer(project), task_writer(project)
    lines = [
        "import sys",
        "from pathlib import Path",
        "",
        "import keras",
        *inputs.predict_imports(),
        "",
        *comment(_("The folder beside this file has LayerLab’s own code for preparing an input.")),
        "sys.path.append(str(Path(__file__).parent))",
        *import_lines(package, own_code_used(project)),
        "",
        *comment(_("The scaling is inside the model, so it takes raw numbers.")),
        f"model = keras.models.load_model(Path(__file__).with_name({literal(model_file)}), compile=False)",
        *task.network(preparation),
        *task.definitions(),
        *inputs.definitions(preparation),
        "",
        "",
        f"def predict({inputs.argument}):",
        *indented([*inputs.read(), *task.answer(preparation)]),
        "",
        "",
        'if __name__ == "__main__":',
        *indented(inputs.example(preparation)),
    ]
    return "\n".join(lines) + "\n"
