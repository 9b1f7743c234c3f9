"""The data that `train` and `inspect` are given."""

from argparse import Namespace

from core.samples import importing


def read_given(options: Namespace) -> importing.OwnData:
    if options.job == "text":
        from core.data.sequences.text_reader import read_text

        return read_text(options.data)
    return importing.read_data(
        options.data, options.size, not options.grey, target=options.target, may_be_text=not options.job
    )


def guess_notes_for(options: Namespace, data: importing.OwnData) -> list[str]:
    return importing.guess_notes(data, options.job) if options.target is None else []
