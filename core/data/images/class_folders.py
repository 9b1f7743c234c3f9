"""The class and the split that a file's folders give it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from core.data.images.file_names import Names
from core.data.splits import TRAIN
from core.data.tables.spelling import name_words
from core.data.tables.table import FEWEST_IN_CLASS

# In the order of `ImageSet.split`.
_SPLITS = ("train(ing)?|treino|treinamento", "val(id)?|validation|validacao", "test(1|s|ing|es?)?")
# What people and cameras call any pictures, whatever is in them.
_ANY_PICTURES = re.compile(
    "images?|imgs?|imagem|imagens|photos?|fotos?|pictures?|pics?|files?|data|dados|dataset|samples?|frames?|"
    "all|raw|jpe?g|png|dsc[nf]?|dcim|pxl|wa|whatsapp|win|screenshot|captura|de|tela|download|untitled"
)


@dataclass(frozen=True)
class Placed:
    names: Names
    # Empty for a file that has no class.
    label: str
    split: int
    # The folder inside the label's own that holds it, if there is one.
    inner_folder: str = ""


def split_named(name: str) -> int | None:
    words = name_words(name)
    return next(
        (split for split, known in enumerate(_SPLITS) if any(re.fullmatch(known, w) for w in words)), None
    )


def names_no_class(name: str) -> bool:
    """As “images”, “IMG” and “test photos” do. A lone “train” may stand beside “car” and “boat”."""
    words = [word for word in name_words(re.sub(r"\d+", " ", name)) if not _ANY_PICTURES.fullmatch(word)]
    is_split = all(split_named(word) is not None for word in words) and name_words(name) != ["train"]
    return is_split and not name.isdigit()


def are_anonymous(folders: Collection[str]) -> bool:
    """Whether the names only count the folders, as “part 1” and “part 2” do, or say nothing at all."""
    return len({re.sub(r"\d+", "", name) for name in folders}) == 1 or all(map(names_no_class, folders))


def _splits_in(folders: set[Names], depth: int) -> dict[str, int]:
    """The folders at this depth that name parts. A lone “train” is a class, beside “car” and “boat”."""
    names = {folder[depth] for folder in folders if len(folder) > depth}
    splits = {name: split for name in names if (split := split_named(name)) is not None}
    return splits if 0 in splits.values() and len(set(splits.values())) > 1 else {}


def _wrapping(folders: set[Names]) -> int:
    """How many folders wrap the classes, as in a zip of a folder. A read-me beside a wrapper is no bar."""
    depth = 0
    while any(len(folder) > depth + 1 for folder in folders):
        if len({folder[depth] for folder in folders if len(folder) > depth}) > 1:
            break
        depth += 1
    return depth


def place(files: list[Names]) -> Iterator[Placed]:
    """Read class/, train/class/ and class/train/ alike. A file outside every class has an empty label."""
    folders = {names[:-1] for names in files}
    depth = _wrapping(folders)
    outer, inner = _splits_in(folders, depth), _splits_in(folders, depth + 1)
    # Some sets wrap each part once more, as in train/train/cat.
    class_depth = {
        name: depth + max(1, _wrapping({f[depth:] for f in folders if f[depth : depth + 1] == (name,)}))
        for name in outer
    }
    for names in files:
        first, second = (*names[depth:-1], "", "")[:2]
        if not outer:
            yield Placed(names, first, inner.get(second, TRAIN), "" if second in inner else second)
        elif first in outer:
            label, inner_folder = (*names[class_depth[first] : -1], "", "")[:2]
            yield Placed(names, label, outer[first], inner_folder)
        else:
            yield Placed(names, "", TRAIN)


def has_classes_two_deep(pictures: list[Placed]) -> bool:
    """So it is for animals/cat/ beside plants/oak/, and for each pupil's own rock/, paper/ and scissors/."""
    pairs = {(picture.label, picture.inner_folder) for picture in pictures if picture.label}
    outer, inner = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    if "" in inner or len(inner) < 2 or len(pictures) < FEWEST_IN_CLASS * len(inner):
        return False
    # Folders called 0, 1 and 2 may well be classes.
    outer_only_counts = are_anonymous(outer) and not all(map(str.isdigit, outer))
    if are_anonymous(inner):
        return outer_only_counts and all(map(str.isdigit, inner)) and len(pairs) > len(inner)
    return outer_only_counts or len(inner) > len(outer)


def by_inner_folder(placed: list[Placed]) -> list[Placed]:
    return [replace(file, label=file.inner_folder) for file in placed]
