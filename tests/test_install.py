"""Installed from a wheel or a git URL, away from the checkout, the package has all that it needs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
JOB = """
import json, pathlib, workbench as wb
from workbench.cli import main, place_notebooks
main(["new", "mine"])
game = wb.load("tir-na-nog")
wb.table(game), wb.table(wb.load("mine.py"))
playtest = wb.Playtest("Installed")
playtest.add(game.new(seed=1))
run = wb.simulate(wb.load("pig"), games=20, seed=0)
print(json.dumps({
    "home": wb.__file__,
    "games": run.games.height,
    "report": playtest.export("report.html").exists(),
    "notebooks": sorted(file.name for file in place_notebooks(pathlib.Path("notebooks")).iterdir()),
}))
"""


def python(*arguments, **options):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True, **options
    )


def built_wheel(folder):
    python("-m", "build", "--no-isolation", "--outdir", folder, ROOT)  # by way of the source distribution
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_an_installed_copy_works(source, tmp_path):
    site, home = tmp_path / "site", tmp_path / "home"
    home.mkdir()
    python(
        "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--target", site, source(tmp_path)
    )
    printed = python("-c", JOB, cwd=home, env=os.environ | {"PYTHONPATH": str(site)}).stdout
    result = json.loads(printed.splitlines()[-1])
    assert Path(result.pop("home")).is_relative_to(site)
    notebooks = sorted(file.name for file in (ROOT / "notebooks").glob("*.ipynb"))
    assert result == {"games": 20, "report": True, "notebooks": notebooks}
    assert (site / "workbench" / "py.typed").exists()
