"""What can be checked with no registry. `tools/pin.py --check` follows the libraries' own needs too."""

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tools import pin

SETTINGS = pin.read()
PINS = pin.pinned(SETTINGS)
HELD_BY = {
    "app": PINS["dependencies"],
    "cuda": PINS["dependencies"] + PINS["gpu"],
    "dev": PINS["dependencies"] + PINS["constraint-dependencies"],
    "bundle": PINS["dependencies"] + PINS["constraint-dependencies"],
    "wheel": PINS["requires"],
}


def applying(lines, system, python):
    computer = {"sys_platform": system, "python_version": python, "python_full_version": f"{python}.0"}
    return [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(computer)]


@pytest.mark.parametrize("python", pin.PYTHONS)
@pytest.mark.parametrize("system", ["linux", "win32", "darwin"])
def test_every_library_has_one_exact_version_within_its_range(system, python):
    for group, wanted in SETTINGS["dependency-groups"].items():
        versions = {}
        for each in applying(HELD_BY[group], system, python):
            (exact,) = each.specifier
            assert exact.operator == "==" and versions.setdefault(each.name, exact.version) == exact.version
        for each in applying(wanted, system, python):
            version = versions.get(canonicalize_name(each.name))
            assert version and version in each.specifier, f"run tools/pin.py for {each}"


def test_every_promised_python_is_checked():
    promised = SpecifierSet(SETTINGS["project"]["requires-python"])
    assert tuple(promised.filter(f"3.{minor}" for minor in range(30))) == pin.PYTHONS


def test_the_check_names_a_library_that_came_in_unpinned(monkeypatch):
    monkeypatch.setattr(pin, "resolve", lambda pins, *options: [pins[0], "newcomer==1.0"])
    assert pin.fault(pin.WINDOWS, "3.14").endswith("Python 3.14: newcomer==1.0.")
