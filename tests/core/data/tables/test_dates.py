from datetime import datetime, timedelta

import numpy as np
import pytest

from core.data.tables.dates import date_fields, moments_of
from core.data.tables.table_reader import read_pasted


def seconds(moments):
    return [(moment - datetime(1970, 1, 1)).total_seconds() for moment in moments]


@pytest.mark.parametrize(
    "spelling",
    [
        *["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p"],
        *["%d.%m.%y, %H:%M:%S", "%y-%m-%d %H:%M", "%d-%b-%y %H:%M", "%B %d, %Y %H:%M"],
    ],
)
def test_whatever_python_formats_is_read_back(spelling):
    moments = [datetime(1998, 11, 1) + timedelta(minutes=4999 * step) for step in range(300)]
    found = moments_of(date_fields([moment.strftime(spelling) for moment in moments]))
    assert found.tolist() == seconds(moments)


@pytest.mark.parametrize(
    ("texts", "wanted"),
    [
        (["5 de março de 2020", "1 de out. de 2021"], ["2020-03-05", "2021-10-01"]),
        (
            ["dez/23", "fev/2024", "03/2024", "2024-04"],
            ["2023-12-01", "2024-02-01", "2024-03-01", "2024-04-01"],
        ),
        (["01/02/2024"], ["2024-02-01"]),
        (["01/02/2024", "01/13/2024"], ["2024-01-02", "2024-01-13"]),
        (["18.00.00", "0.30.00"], ["1970-01-01 18:00", "1970-01-01 00:30"]),
        (["12:30 am", "12:30 PM"], ["1970-01-01 00:30", "1970-01-01 12:30"]),
        (["2024-01-01T00:00-03:00"], ["2024-01-01 03:00"]),
    ],
)
def test_the_column_settles_what_its_cells_mean(texts, wanted):
    assert moments_of(date_fields(texts)).tolist() == seconds(map(datetime.fromisoformat, wanted))


def test_what_is_no_date_is_a_gap():
    assert np.isnan(moments_of(date_fields(["", "soon", "31/02/2024", "2024-13-01"]))).all()


def test_a_long_column_is_settled_by_its_last_rows():
    moments = [datetime(2024, 3, 1) + timedelta(minutes=step) for step in range(18_000)]
    table = read_pasted("when,y\n" + "".join(f"{moment:%m/%d/%Y %H:%M},1\n" for moment in moments))
    assert table.columns[0].moments.tolist() == seconds(moments)
