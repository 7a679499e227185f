"""Sets up the workbench in .venv the first time, then runs it.

python run.py              open JupyterLab on the first notebook
python run.py test         run the tests (further arguments go to pytest)
python run.py lint         run ruff and mypy
python run.py bench        run the benchmarks
python run.py COMMAND ...  any `workbench` command, such as: simulate pig --games 1000
"""

import contextlib
import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"test": "[test]", "lint": "[test]", "bench": "[benchmark]"}
INTEL_MAC = """llvmlite, which compiles the rules, is no longer built for Python on Intel Macs.
On a Mac with an Apple chip, install a Python that is built for it, delete .venv, and run this again.
On an Intel Mac, run the workbench in Linux. With Docker, from this folder:

  docker run -it --rm -p 127.0.0.1:8888:8888 -v "$PWD":/workbench -w /workbench python:3.13 \\
    python run.py --ip=0.0.0.0 --allow-root --no-browser"""
ARM_WINDOWS = """vl-convert, which draws the charts, is not built for ARM Python on Windows.
Install the ordinary 64-bit (x64) Python, which Windows 11 runs on ARM too, delete .venv, and run this with that."""


def run(*command: object, folder: Path | None = ROOT) -> None:
    with subprocess.Popen([str(part) for part in command], cwd=folder) as process:
        while process.returncode is None:
            # Ctrl-C reaches the child too, and JupyterLab asks before it stops.
            with contextlib.suppress(KeyboardInterrupt):
                process.wait()
    if process.returncode:
        sys.exit(process.returncode)


def obstacle() -> str:
    """Why this Python cannot have what the workbench needs, if it cannot."""
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        return INTEL_MAC
    return ARM_WINDOWS if sysconfig.get_platform() == "win-arm64" else ""


def mend_path_file() -> None:
    """pip names this folder in UTF-8, which Python 3.11 reads in the locale's encoding. A relative path is ASCII."""
    for pattern in ("Lib/site-packages", "lib/*/site-packages"):
        for file in ENVIRONMENT.glob(f"{pattern}/*tabletop_workbench*.pth"):
            if not file.read_bytes().isascii():
                file.write_text(os.path.relpath(ROOT, file.parent) + "\n", encoding="ascii")


def install(extra: str) -> None:
    stamp = ENVIRONMENT / f"installed{extra.strip('[]')}"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    mend_path_file()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    if problem := obstacle():
        sys.exit(problem)
    print("Installing into .venv. This takes a minute or two, once.", file=sys.stderr, flush=True)
    run(sys.executable, "-m", "venv", ENVIRONMENT)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extra}")
    mend_path_file()
    stamp.write_text(digest)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Tabletop Workbench needs Python 3.11 or later.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    command, *rest = arguments if arguments and not arguments[0].startswith("-") else ["lab", *arguments]
    install(EXTRAS.get(command, ""))
    if command == "test":
        run(PYTHON, "-m", "pytest", *(rest or ["-n", "2", "--dist", "loadfile", "--no-loadscope-reorder"]))
    elif command == "lint":
        run(PYTHON, "-m", "ruff", "check", ".")
        run(PYTHON, "-m", "ruff", "format", "--check", ".")
        run(PYTHON, "-m", "mypy")
    elif command == "bench":
        run(PYTHON, "-m", "tests.benchmarks", *rest)
    else:
        run(PYTHON, "-m", "workbench", command, *rest, folder=None)


if __name__ == "__main__":
    main(sys.argv[1:])
