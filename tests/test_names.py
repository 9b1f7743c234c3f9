"""A student who searches for a class's name should find one meaning."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for path in [*ROOT.glob("core/**/*.py"), *ROOT.glob("gui/**/*.py")]:
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                places[node.name.lstrip("_")].append(path.name)
    assert len(places) > 100
    assert {name: files for name, files in places.items() if len(files) > 1} == {}


def test_no_member_of_a_class_hides_a_name_that_its_fields_are_declared_with():
    """From Python 3.14, annotations are read after the class's body has run, and find the member first."""
    for path in [*ROOT.glob("core/**/*.py"), *ROOT.glob("gui/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
                members = {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
                members |= {field.target.id for field in fields if field.value}
                parts = [part for field in fields for part in ast.walk(field.annotation)]
                used = {part.id for part in parts if isinstance(part, ast.Name)}
                assert not members & used, f"{node.name} in {path.name}"
