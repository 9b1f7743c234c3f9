"""What the name of a file or an array tells: whether it holds data, of which split, and inputs or labels."""

import re
from collections.abc import Sequence

from core.data.splits import TEST, TRAIN, VALIDATION
from core.data.tables.spelling import name_words

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".data", ".dat", ".txt", ".xlsx", ".xls", ".ods", ".arff", ".tab"),
    *(".json", ".jsonl", ".ndjson", ".npy", ".npz", "-ubyte", ".gz"),
)
_OTHER_SUFFIXES = (".xlsm", ".xlsb", ".idx", "ubyte", ".train", ".test", ".tra", ".tes", ".trn", ".tst")
_PACKED = re.compile(r"\.(gz|bz2|xz|zip)$")
_SPLITS = {
    TRAIN: r"train(ing)?|treinamento|treino|learn(ing)?",
    TEST: r"test(ing|es?|s)?|t10k",
    VALIDATION: r"validation|validacao|valid|\bval\b|\bdev\b",
}
# As in adult.data and adult.test.
_SPLIT_SUFFIXES = {"data": TRAIN, "tra": TRAIN, "trn": TRAIN, "tes": TEST, "tst": TEST}
_INPUTS = re.compile(r"\b(xs?|inputs?|images?|imgs?|imagens|pictures|features|data|dados|entradas)\b")
_LABELS = re.compile(r"\b(ys?|labels?|targets?|outputs?|rotulos|saidas)\b")


def is_data_name(name: str) -> bool:
    return _PACKED.sub("", name.lower()).endswith((*TABLE_SUFFIXES, *_OTHER_SUFFIXES))


def _plain(name: str) -> str:
    words = " ".join(name_words(_PACKED.sub("", name)))
    # “xtrain” and “trainy” are two words each.
    return re.sub(r"\b([xy])(?=train|test|val)|(train|test|val)(?=[xy]\b)", r"\g<0> ", words)


def split_of(name: str) -> tuple[int | None, str]:
    """The split that it names, and the rest of the name, which the other splits' files share."""
    plain = _plain(name)
    for edge in (r"\b", ""):
        for split, pattern in _SPLITS.items():
            rest, found = re.subn(f"{edge}({pattern}){edge}", " ", plain)
            if found:
                return split, " ".join(rest.split())
    stem, _space, suffix = plain.rpartition(" ")
    return (_SPLIT_SUFFIXES[suffix], stem) if stem and suffix in _SPLIT_SUFFIXES else (None, plain)


def names_inputs(name: str) -> bool:
    return bool(_INPUTS.search(_plain(name))) and not names_labels(name)


def names_labels(name: str) -> bool:
    return bool(_LABELS.search(_plain(name)))


def family_of(name: str) -> str:
    """The same for all the files of one set of arrays, such as x_train.npy and y_test.npy."""
    return " ".join(re.sub(rf"{_INPUTS.pattern}|{_LABELS.pattern}|idx\d", " ", split_of(name)[1]).split())


def are_one_set(names: Sequence[str]) -> bool:
    """Whether opening any of these files brings in the others, as with train.csv and test.csv."""
    roles = {(split_of(name)[0], names_labels(name)) for name in names}
    return all(map(is_data_name, names)) and len(set(map(family_of, names))) == 1 and len(roles) == len(names)
