import math
import random

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import binomtest

from core import i18n
from core.jobs.training import dataset_of, scores, train
from core.lessons import quantities
from core.lessons.formulas import FormulaError, filled, on_one_line, read_formula
from core.lessons.maths import read_maths
from core.lessons.section import LessonError, Section
from core.project.examples import example
from core.runs.run import Run


def plain(text, **numbers):
    return on_one_line(filled(read_formula(text), numbers))


def maths(*lines):
    return read_maths(Section({"maths": list(lines)}, 1).listed("maths"))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (r"\frac{1}{1 + e^{-z}}", "((1) / (1 + e^(− z)))"),
        (r"\sum_{i=1}^n x_i^2", "∑_(i = 1)^(n) x_(i)^(2)"),
        (r"\left( a - b \right)^2", "(a − b)^(2)"),
        (r"\run{a} \cdot \run{a} - \run{b}", "−0.5 · (−0.5) − 1,234"),
        (r"\run{a}^2 = \run{c}", "(−0.5)^(2) = 1.235 × 10^(−19)"),
        (r"\text{<b>a</b>}", "<b>a</b>"),
    ],
)
def test_a_formula_is_read_as_latex_reads_it(text, read):
    assert plain(text, a=-0.5, b=1234.0, c=1.23456e-19) == read


def test_numbers_follow_the_language():
    i18n.set_language("pt_BR")
    assert plain(r"0.5 + \run{a} + \run{b}", a=0.25, b=1000.0) == "0,5 + 0,25 + 1.000"
    assert plain(r"x_{i,j} = [1, 2.5]") == "x_(i , j) = [1 ; 2,5]"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("$(a$", "no partner"),
        (r"$\frac{a}$", "missing"),
        ("$^2$", "missing"),
        (r"$\input{a}$", r"“\input”"),
        (r"$\run{__class__}$", "parameters"),
        ("$a \times b$", "single quotes"),
        ("$" + "{" * 100 + "$", "too deeply"),
        ("$" + "a" * 500 + "$", "400"),
    ],
    ids=range(8),
)
def test_a_mistake_names_its_line(line, said):
    with pytest.raises(LessonError) as raised:
        maths("Text, at $5 a page.", line)
    assert "Step 1, “maths.2”" in str(raised.value) and said in str(raised.value)


def test_any_string_of_tokens_is_read_or_refused():
    rng, read = random.Random(0), 0
    tokens = [
        *"x2_^{}()[]+-=é ",
        r"\frac",
        r"\sqrt",
        r"\hat",
        r"\sum",
        r"\run{a}",
        r"\text{}",
        "\\",
        r"\quad",
    ]
    for _case in range(3000):
        try:
            plain(" ".join(rng.choices(tokens, k=rng.randint(0, 7))), a=-1.5)
            read += 1
        except FormulaError:
            pass
    assert read > 200


def test_a_formula_waits_for_all_its_numbers():
    lines = maths("Text", "$x$", r"$\run{loss} + \run{rate}$")
    assert len(lines.written({"rate": 1})) == 2 and len(lines.written({"rate": 1, "loss": 2})) == 3


def test_a_runs_numbers_are_those_of_arithmetic_by_hand():
    project = example("xor").project.with_layer(0, units=3, activation="tanh").with_training(epochs=3)
    dataset = dataset_of(project, None)
    run = train(Run(project=project), dataset, "auto", lambda _share: None)
    run = replace(run, scores=scores(run, dataset, ["validation"]))
    x, y = dataset.inputs[0].astype(float), int(dataset.labels[0])
    found = quantities.of_run(run, (dataset.inputs[0], y), {"y"})
    w1, b1, w2, b2 = (
        run.checkpoint.variables[f"{id}/{name}"] for id in (1, 2) for name in ("kernel", "bias")
    )

    def chance(x, w1=w1):
        return 1 / (1 + np.exp(-(np.tanh(x @ w1 + b1) @ w2 + b2)[..., 0]))

    def loss(nudge):
        p = chance(x, w1 + nudge * np.outer([0, 1], [0, 0, 1]))
        return -math.log(p if y else 1 - p)

    slope = (loss(1e-5) - loss(-1e-5)) / 2e-5
    rows = dataset.validation
    right = int(((chance(dataset.inputs[rows]) > 0.5) == dataset.labels[rows]).sum())
    interval = binomtest(right, len(rows)).proportion_ci(method="wilson")
    expected = {
        "x.2": x[1],
        "w.1.2.3": w1[1, 2],
        "b.2.1": b2[0],
        "z.1.3": (x @ w1 + b1)[2],
        "a.2.1": chance(x),
    }
    expected |= {"y": y, "sample_loss": loss(0), "delta.2.1": chance(x) - y, "dw.1.2.3": slope}
    expected |= {"new_w.1.2.3": w1[1, 2] - 0.1 * slope, "parameters": 13, "samples": 500, "steps": 3 * 16}
    expected |= {"right": right, "count": len(rows), "low": interval.low, "high": interval.high}
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-3, abs=1e-6)
    assert all(map(quantities.is_known, found))
