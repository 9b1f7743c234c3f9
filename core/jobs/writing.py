"""What a next-character network writes. Call on the thread that owns Keras."""

from collections.abc import Callable

from core.arrays import Array
from core.data.sequences.writing import Alphabet, write
from core.jobs.weights import Model
from core.project.project import Project
from core.project.tasks.next_character import NextCharacter

USUAL_TEMPERATURE = 0.8
HIGHEST_TEMPERATURE = 10
LONGEST_NAME = 60


def alphabet_of(project: Project) -> Alphabet | None:
    """None unless its network writes."""
    task = project.task
    return task.alphabet if isinstance(task, NextCharacter) else None


def written(
    model: Model,
    prompts: list[str],
    length: int,
    temperature: float,
    seed: int | None,
    between: Callable[[], object] = lambda: None,
) -> list[str]:
    """Each prompt, continued. `between` runs before each character, and may raise to give up."""
    alphabet = alphabet_of(model.project)
    assert alphabet is not None

    def predict(inputs: Array) -> Array:
        between()
        return model.predict(inputs)

    return write(predict, alphabet, prompts, length, temperature, seed)
