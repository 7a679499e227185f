"""run.py on computers unlike this one."""

import importlib.util
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest


@pytest.fixture
def script(tmp_path):
    """A copy, in a folder with a Korean name."""
    (folder := tmp_path / "보드게임").mkdir()
    for name in ("run.py", "pyproject.toml"):
        (folder / name).write_bytes((Path(__file__).parent.parent / name).read_bytes())
    spec = importlib.util.spec_from_file_location("run", folder / "run.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def test_the_install_is_found_whatever_the_locales_encoding(script):
    def pip(*command):
        if "pip" in command:
            venv.create(script.ENVIRONMENT, symlinks=os.name != "nt")
            site = next(script.ENVIRONMENT.glob("**/site-packages"))
            (site / "_editable_impl_tabletop_workbench.pth").write_text(str(script.ROOT), encoding="utf-8")

    (script.ROOT / "installed_here.py").touch()
    script.run = pip
    script.install("")
    not_utf8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert subprocess.run([script.PYTHON, "-c", "import installed_here"], env=os.environ | not_utf8).returncode == 0


@pytest.mark.parametrize(
    ("system", "machine", "build", "advice"),
    [("darwin", "x86_64", "macosx-10.9-universal2", "docker run"), ("win32", "ARM64", "win-arm64", "x64")],
)
def test_a_python_with_no_wheels_is_told_what_works(script, monkeypatch, system, machine, build, advice):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=advice):
        patch.setattr(sys, "platform", system)
        patch.setattr(script.platform, "machine", lambda: machine)
        patch.setattr(script.sysconfig, "get_platform", lambda: build)
        script.install("")
    assert not script.ENVIRONMENT.exists()
