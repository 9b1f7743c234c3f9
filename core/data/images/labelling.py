"""Finding each picture's class: from its folder, from a table beside it, or from its name."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from core.data.images import class_folders, label_names
from core.data.images.class_folders import Placed
from core.data.images.file_names import Names
from core.data.images.image_set import Skipped
from core.data.images.label_tables import LabelTable, Opener, PictureIndex, read_label_table, tables_among
from core.data.images.pictures import NotAPicture, has_picture_suffix
from core.data.splits import TEST, TRAIN
from core.data.tables.spelling import category_key
from core.data.tables.table import FEWEST_IN_CLASS
from core.i18n import _, ngettext, number
from core.problems import Problem

_MOST_NAMED = 5


@dataclass
class Labelling:
    """The files that have a class, and what the user should know about how they got it."""

    placed: list[Placed]
    notes: list[str]
    # Why any other file has none.
    reason: str
    # The files that gave the classes.
    tables: list[Names] = field(default_factory=list)


def find_labels(files: list[Names], opener: Opener, skipped: list[Skipped]) -> Labelling:
    """Files that get no class are added to `skipped`, apart from a test folder that has no answers."""
    placed = list(class_folders.place(files))
    named = [names for names in files if has_picture_suffix(names[-1])]
    # Folders of other things, such as annotations/, must not pass for classes.
    pictures = list(class_folders.place(named)) or placed
    unread: dict[Names, str] = {}
    found = _from_teachable_machine(pictures, files)
    if not found and not _has_class_folders(pictures):
        found = _from_tables(pictures, files, opener, unread) or _from_names(pictures)
    found = found or _from_folders(placed, pictures)

    accounted = {*found.tables, *(file.names for file in found.placed)}
    unanswered = {file.names for file in pictures if file.split == TEST} - accounted
    if unanswered:
        note = ngettext(
            "{count} test picture has no class and is left out.",
            "{count} test pictures have no class and are left out.",
            len(unanswered),
        )
        found.notes.append(note.format(count=number(len(unanswered))))
    accounted |= unanswered
    for names in files:
        if names not in accounted:
            skipped.append(Skipped("/".join(names), unread.get(names, found.reason)))
    return found


def _has_class_folders(pictures: list[Placed]) -> bool:
    folders = {picture.label for picture in pictures} - {""}
    loose = sum(not picture.label and picture.split != TEST for picture in pictures)
    if len(folders) < 2 or loose > len(pictures) / 2:
        return False
    return all(map(str.isdigit, folders)) or not class_folders.are_anonymous(folders)


def _from_folders(placed: list[Placed], pictures: list[Placed]) -> Labelling:
    note = _("Each picture’s class is the name of its folder.")
    if class_folders.has_classes_two_deep(pictures):
        placed = class_folders.by_inner_folder(pictures)
        note = _("Each picture’s class is the name of its inner folder, as in “{path}”.")
    elif any(picture.inner_folder for picture in pictures):
        note = _("Each picture’s class is the name of its outer folder, as in “{path}”.")
    deep = next((picture for picture in pictures if picture.inner_folder), None)
    note = note.format(path=f"{deep.label}/{deep.inner_folder}" if deep else "")
    return Labelling([file for file in placed if file.label], [note], _("It is not in a class’s folder."))


def _labelled(pictures: list[Placed], labels: dict[Names, str], note: str) -> Labelling:
    placed = [replace(file, label=labels[file.names]) for file in pictures if file.names in labels]
    return Labelling(placed, [note], _("Its name gives no class."))


def _from_teachable_machine(pictures: list[Placed], files: list[Names]) -> Labelling | None:
    labels = label_names.teachable_machine_labels([picture.names for picture in pictures])
    if not labels:
        return None
    found = _labelled(pictures, labels, _("The classes are those of the Teachable Machine project."))
    return replace(found, tables=[names for names in files if names[-1] == "manifest.json"])


def _from_names(pictures: list[Placed]) -> Labelling | None:
    folders = {picture.label for picture in pictures} - {""}
    # Numbered folders, such as “Class 1” and “Class 2”, say more than names such as ana_1.jpg.
    if len(folders) > 1 and not all(map(class_folders.names_no_class, folders)):
        return None
    needed = sum(picture.split != TEST for picture in pictures) // 2
    labels = label_names.labels_in_names([picture.names for picture in pictures], needed)
    if not labels:
        return None
    names, label = next(iter(labels.items()))
    note = _("Each picture’s class is in its file name: “{name}” is “{label}”.")
    return _labelled(pictures, labels, note.format(name=names[-1], label=label))


def _from_tables(
    pictures: list[Placed], files: list[Names], opener: Opener, unread: dict[Names, str]
) -> Labelling | None:
    index, tables = PictureIndex(pictures), list[LabelTable]()
    for names in tables_among(files):
        try:
            if table := read_label_table(names, opener, index):
                tables.append(table)
        except Problem as problem:
            unread[names] = problem.cause
        except (NotAPicture, OSError) as error:
            unread[names] = str(error)
    rows: dict[Names, list[Placed]] = defaultdict(list)
    used = []
    for table in sorted(tables, key=lambda table: -len(table.rows)):
        # A second table about the same pictures tells something else, such as where they were taken.
        if new := [row for row in table.rows if row.names not in rows]:
            used.append(table)
            for row in new:
                rows[row.names].append(row)
    placed = [own[0] for own in rows.values() if len({category_key(row.label) for row in own}) == 1]
    if len({file.label for file in placed}) < 2:
        return None
    reason = _("No table gives it one class.")
    placed.sort(key=lambda file: file.names)
    return Labelling(placed, list(map(_table_note, used)), reason, [table.names for table in used])


def _table_note(table: LabelTable) -> str:
    if table.column is None:
        note = _("The classes come from “{table}”, which has a column for each.")
    else:
        note = _("The classes come from the column “{column}” of “{table}”.")
    return note.format(column=table.column, table="/".join(table.names[-2:]))


def rare_classes(placed: list[Placed]) -> tuple[set[str], list[str]]:
    """The labels with too few pictures to split or none to train on, and a note. Two classes must remain."""
    keys = {label: category_key(label) for label in dict.fromkeys(file.label for file in placed)}
    counts = Counter(keys[file.label] for file in placed)
    trained = {keys[file.label] for file in placed if file.split == TRAIN}
    usable = {key for key in trained if counts[key] >= FEWEST_IN_CLASS}
    rare = [label for label, key in keys.items() if key not in usable]
    if len(usable) < 2 or not rare:
        return set(), []
    shown = [f"“{label}”" for label in rare[:_MOST_NAMED]]
    note = ngettext(
        "The class {names} is left out: it takes {fewest} pictures, and one of them to train on.",
        "The classes {names} are left out: each takes {fewest} pictures, and one of them to train on.",
        len(rare),
    )
    names = ", ".join([*shown, "…"] if len(rare) > _MOST_NAMED else shown)
    return set(rare), [note.format(names=names, fewest=FEWEST_IN_CLASS)]
