"""Every command of the command line, by its name. The long ones have files of their own."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from core.atomic_write import require_writable
from core.cli import generating
from core.cli.given_data import guess_notes_for, read_given
from core.cli.output import print_result, progress_bar, require_other, show_share, tell
from core.cli.predict import predict as predict
from core.cli.predict import trained_run
from core.cli.train import train as train
from core.files import project_file
from core.files.work import Work
from core.i18n import _, number
from core.problems import Problem, reading
from core.project.examples import examples as all_examples
from core.project.project import Project
from core.samples import dataset, importing
from core.samples.table_jobs import with_series
from core.samples.wording import LEFT_OUT, ROLES, TYPES, split_method_text


def examples(options: Namespace) -> None:
    found = [{"name": each.name, "title": _(each.title)} for each in all_examples()]
    print_result(options, found, (f"{each['name']:22}{each['title']}" for each in found))


def evaluate(options: Namespace) -> None:
    from core.export import marks
    from core.jobs.marking import mark, projects_in
    from core.samples.held_back import LabelledFile

    files = projects_in(options.files)
    if options.data:
        with reading(options.data):
            options.data.stat()
    if options.csv:
        for given in filter(None, [*files, options.data]):
            require_other(options.csv, given, "--csv")
        require_writable(options.csv)
    data = LabelledFile(options.data) if options.data else None
    found = [mark(file, data) for file in files]
    if options.csv:
        marks.write_marks(options.csv, found)
    print_result(options, [marks.mark_fields(each) for each in found], marks.mark_lines(found))


def generate(options: Namespace) -> None:
    generating.require_within_limits(options)
    texts, separator = generating.samples(trained_run(options), options)
    print_result(options, texts, [separator.join(texts)])


def inspect(options: Namespace) -> None:
    data = read_given(options)
    uses = importing.uses_for_target(data, options.target)
    report = importing.report(data, uses)
    try:
        project = importing.with_imported(Project(), data, options.target, options.job)
        project = with_series(project, options.series)
        report |= importing.job_report(project.source)
        report["split"] = split_method_text(dataset.load(project))
    except Problem as problem:
        report["notes"].append(str(problem))
    lines = [_("Samples: {count}").format(count=number(report["rows"]))]
    for column in report["columns"]:
        missing = _("gaps: {count}").format(count=number(column["missing"]))
        why = _(LEFT_OUT[column["left_out"]]) if column["left_out"] and column["role"] == "ignored" else ""
        use = f"{_(TYPES[column['type']]):10} {_(ROLES[column['role']]):10}"
        lines.append(f"  {column['name']:28} {use} {missing}  {why}".rstrip())
    lines += [f"{name}: {number(count)}" for name, count in report["classes"].items()]
    lines += [_("Skipped {path}: {reason}").format(**skipped) for skipped in report["skipped"]]
    print_result(options, report, [*lines, *filter(None, [report.get("split")]), *report["notes"]])
    tell(options, guess_notes_for(options, data))


def export(options: Namespace) -> None:
    from core.export import exporting

    work = project_file.load(options.file)
    require_other(options.out, options.file)
    written = [str(path) for path in exporting.export(work.project, work.run, options.to, options.out)]
    print_result(options, written, written)
    if contents := exporting.private_contents(work.project, work.run, options.to):
        print(contents, file=sys.stderr)


def report(options: Namespace, write_report: Callable[[Work, Path], None]) -> None:
    work = project_file.load(options.file)
    require_other(options.out, options.file)
    write_report(work, options.out)
    print_result(options, [str(options.out)], [str(options.out)])


def download(options: Namespace) -> None:
    from core.data.pretrained import weights_file
    from core.data.pretrained.download import download as from_the_hub

    if options.place:
        path = weights_file.install_from(options.place)
    elif present := weights_file.whole_copy():
        path = present
    else:
        with progress_bar() as bar:
            path = from_the_hub(partial(show_share, bar))
    print_result(options, [str(path)], [str(path)])


def shortcut(options: Namespace) -> None:
    from core.cli.shortcut import install

    written = [str(place) for place in install()]
    print_result(options, written, written)
