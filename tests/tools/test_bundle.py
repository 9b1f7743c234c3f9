import os
import runpy
import shutil
import subprocess
import sys
import tarfile
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tools import bundle

PROJECT = tomllib.loads((bundle.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="concerns the Linux app")


def versions(requirements):
    return {each.name: each.specifier for each in map(Requirement, requirements)}


@pytest.mark.parametrize(
    ("system", "machine", "name"),
    [
        ("Linux", "x86_64", "tensorflow-cpu"),
        ("Linux", "aarch64", "tensorflow"),
        ("Windows", "AMD64", "tensorflow"),
        ("Darwin", "arm64", "tensorflow"),
    ],
)
def test_the_app_gets_the_projects_versions_and_one_tensorflow(system, machine, name):
    expected = versions([*PROJECT["dependencies"], *bundle.TOOLS])
    expected[name] = expected.pop("tensorflow")
    assert versions(bundle.requirements(False, system, machine)) == expected


def test_the_nvidia_variant_asks_for_cuda():
    needed = [Requirement(each) for each in bundle.requirements(True, "Linux", "x86_64")]
    names = {each.name for each in needed}
    assert {"tensorflow", "nvidia-cudnn-cu12"} <= names and "tensorflow-cpu" not in names


@on_linux
def test_an_environment_is_reused_only_when_whole_and_up_to_date(tmp_path, monkeypatch):
    installs = []

    def install(*command):
        installs.append(command[-1])
        if len(installs) == 1:
            raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(bundle, "run", install)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    with pytest.raises(subprocess.CalledProcessError):
        bundle.environment(tmp_path, ["keras"])
    for needed in ("keras", "keras", "numpy"):
        bundle.environment(tmp_path, [needed])
    assert installs == ["keras", "keras", "numpy"]


@on_linux
@pytest.mark.skipif(not shutil.which("strip"), reason="needs binutils")
def test_pruning_leaves_other_environments_alone(tmp_path):
    cached, library = tmp_path / "cached", tmp_path / "tensorflow" / "libtensorflow_cc.so.2"
    shutil.copyfile("/bin/sh", cached)
    library.parent.mkdir()
    library.hardlink_to(cached)
    bundle.prune(tmp_path)
    assert library.exists() and not library.samefile(cached)
    assert cached.read_bytes() == Path("/bin/sh").read_bytes()


def test_of_the_addons_plugins_only_multimedia_stays(tmp_path):
    kinds = ("multimedia", "sensors", "platforms")
    plugins = [tmp_path / "PySide6" / "Qt" / "plugins" / kind / "plugin.so" for kind in kinds]
    for plugin in plugins:
        plugin.parent.mkdir(parents=True)
        plugin.touch()
    record = tmp_path / "pyside6_addons-6.dist-info" / "RECORD"
    record.parent.mkdir()
    record.write_text("".join(f"{each.relative_to(tmp_path).as_posix()},,\n" for each in plugins[:2]))
    bundle.prune_plugins(tmp_path)
    assert [plugin.exists() for plugin in plugins] == [True, False, True]


@on_linux
def test_the_archive_keeps_the_right_to_run(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "DIST", tmp_path)
    (tmp_path / "LayerLab").mkdir()
    (tmp_path / "LayerLab" / "LayerLab").touch(0o755)
    archive = bundle.archive_path("Linux", "x86_64", "cpu")
    bundle.pack(archive)
    with tarfile.open(archive) as packed:
        assert packed.getmember("LayerLab/LayerLab").mode & 0o100


@on_linux
@pytest.mark.parametrize("before", [None, "/opt/lib"])
def test_programs_that_the_app_starts_get_the_users_library_path(monkeypatch, before):
    environment = {"LD_LIBRARY_PATH": "/app/_internal"} | ({"LD_LIBRARY_PATH_ORIG": before} if before else {})
    monkeypatch.setattr(os, "environ", environment)
    runpy.run_path(bundle.PACKAGING / "at_start.py")
    assert environment.get("LD_LIBRARY_PATH") == before


def test_licences_travel_with_what_is_bundled_and_nothing_else(tmp_path, monkeypatch):
    other = metadata.distribution("polib")
    pillow = metadata.distribution("pillow")
    monkeypatch.setattr(metadata, "distributions", lambda: [other, pillow])
    folder = tmp_path / "licences"
    runpy.run_path(bundle.PACKAGING / "notices.py")["write"](folder, {pillow.locate_file("PIL/Image.py")})
    assert [path.name for path in folder.iterdir() if path.is_dir()] == [f"pillow-{pillow.version}"]
    assert "Permission to use" in next(folder.glob("pillow-*/**/LICENSE")).read_text("utf-8")
    assert "LESSER GENERAL PUBLIC LICENSE" in (folder / "LGPL-3.0.txt").read_text()
    assert "| MNIST |" in (folder / "Data.md").read_text("utf-8")
