"""Follow docs/extending.md in a copy of the code, and run `checks.py` there."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_kind_added_as_the_manual_says_works_everywhere(tmp_path):
    for folder in ("core", "gui", "resources", "tools", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in ("main.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    section = (ROOT / "docs/extending.md").read_text("utf-8").split("## A layer kind")[1].split("\n## ")[0]
    file, registry = re.findall(r"`(core/\S+\.py)`", section)
    declaration, line = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    (tmp_path / file).write_text(declaration, "utf-8")
    others = "from tests.new_kinds.declarations import MultiHeadAttention, PReLU\n"
    listed = (tmp_path / registry).read_text("utf-8")
    (tmp_path / registry).write_text(listed.replace("# isort: on", f"{line}{others}# isort: on"), "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "tests/new_kinds/checks.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
