"""Made-up rows under the column names of well-known course tables."""

import numpy as np
import pytest

from core.data.tables.guesses import with_use
from core.data.tables.table import layout
from core.data.tables.table_reader import read_pasted

ROWS = 330


def made_up(columns, header=True, seed=0):
    """Each column is name:kind, where the kind is one of these, or its categories with / between."""
    rng = np.random.default_rng(seed)
    kinds = {
        "": lambda: rng.normal(50, 10, ROWS).round(2),
        "whole": lambda: rng.integers(2, 30, ROWS),
        "flag": lambda: rng.integers(0, 2, ROWS),
        "sorted": lambda: np.sort(rng.integers(1, 4, ROWS)),
        "many": lambda: rng.permutation([f"dish {n % 101}" for n in range(ROWS)]),
        "numbered": lambda: rng.permutation(np.arange(ROWS) % 101),
    }
    named = [each.partition(":")[::2] for each in columns.split()]
    cells = [kinds[kind]() if kind in kinds else rng.choice(kind.split("/"), ROWS) for _name, kind in named]
    lines = [[name for name, _kind in named]] * header + list(zip(*cells, strict=True))
    return read_pasted("\n".join(",".join(map(str, line)) for line in lines))


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ("fraud:True/False amount country:AX/BX uses_today:whole", "fraud"),
        ("longitude median_income median_house_value ocean_proximity:BAY/INLAND/SEA", "median_house_value"),
        ("price area bedrooms:whole mainroad:yes/no furnishingstatus:full/semi/none", "price"),
        ("age:whole sex:male/female bmi smoker:yes/no region:ne/nw/se charges", "charges"),
        ("Time V1 V2 V3 Amount Class:flag", "Class"),
        ("gender:M/F Partner:Yes/No MonthlyCharges TotalCharges Churn:Yes/No", "Churn"),
        ("Age:whole Attrition:Yes/No DailyRate OverTime:Yes/No YearsWithManager:whole", "Attrition"),
        ("CreditScore Geography:FR/ES IsActiveMember:flag EstimatedSalary Exited:flag", "Exited"),
        ("age:whole diabetes:flag platelets smoking:flag time DEATH_EVENT:flag", "DEATH_EVENT"),
        ("age hypertension:flag heart_disease:flag bmi stroke:flag", "stroke"),
        ("survived:flag pclass:1/2/3 age class:First/Second/Third alone:True/False", "survived"),
        ("carat cut:Fair/Good/Ideal depth price x y z", "price"),
        ("season:1/2/3/4 holiday:flag temp windspeed cnt", "cnt"),
        ("Sex:M/F/I Length Diameter Height Rings:whole", "Rings"),
        ("age:whole default:yes/no balance loan:yes/no y:yes/no", "y"),
        ("acidity sugar alcohol quality:whole color:red/white", "quality"),
        ("Wine:sorted Alcohol Ash Magnesium:whole Proline:whole", "Wine"),
        ("Class:Eco/Business Age:whole Delay satisfaction:yes/no", "satisfaction"),
        ("lettr:A/B/C/D x-box:whole y-box:whole yegvx:whole", "lettr"),
        ("a b c dish:many", "dish"),
        ("label:many a b c:yes/no", "label"),
        ("class_id:numbered a b c", "class_id"),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_tables_with_names(columns, target, seed):
    assert layout(made_up(columns, seed=seed), ()).target.name == target


@pytest.mark.parametrize(
    ("columns", "place"),
    [
        pytest.param(":sorted : : :whole : :whole", 1, id="wine"),
        pytest.param(":p/e :x/b/s :t/f :k/n/g :u/g/m/d", 1, id="mushrooms"),
        pytest.param(":A/B/C/D :whole :whole :whole", 1, id="letter"),
        pytest.param(":M/F/I : : : :whole", 5, id="abalone"),
        pytest.param(":left/right :y/n :y/n :y/n :y/n", 1, id="votes"),
        pytest.param(":M/B : : : :", 1, id="biopsies"),
        pytest.param(": : :flag : :", 5, id="houses"),
    ],
)
def test_tables_without_names(columns, place):
    assert layout(made_up(columns, header=False), ()).target.name == f"Column {place}"


@pytest.mark.parametrize(
    ("columns", "runner_up"),
    [("a b c", "a"), ("a b smoker:yes/no c d", "smoker"), ("a b label:x/y", None), ("a b kind:x/y", None)],
)
def test_only_a_weak_guess_has_runners_up(columns, runner_up):
    assert next(iter(made_up(columns).runners_up), None) == runner_up


def test_a_target_of_many_classes_keeps_them_and_is_no_input_afterwards():
    table = made_up("a b c label:numbered")
    assert len(layout(table, ()).target.categories) == 101
    assert [c.name for c in layout(table, with_use(table, (), "a", role="target")).inputs] == ["b", "c"]


@pytest.mark.parametrize(("codes", "is_classes"), [("1/2/9", True), ("0/1/99", True), ("3/5/9", False)])
def test_answer_codes_are_classes_in_inputs_too(codes, is_classes):
    used = layout(made_up(f"a b:{codes} c:{codes}"), ())
    assert [bool(column.categories) for column in used.columns] == [False, is_classes, is_classes]
