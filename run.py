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
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"test": "[test]", "lint": "[test]", "bench": "[benchmark]"}


def run(*command: object, folder: Path | None = ROOT) -> None:
    with subprocess.Popen([str(part) for part in command], cwd=folder) as process:
        while process.returncode is None:
            # Ctrl-C reaches the child too, and JupyterLab asks before it stops.
            with contextlib.suppress(KeyboardInterrupt):
                process.wait()
    if process.returncode:
        sys.exit(process.returncode)


def install(extra: str) -> None:
    stamp = ENVIRONMENT / f"installed{extra.strip('[]')}"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing into .venv. This takes a minute or two, once.", file=sys.stderr, flush=True)
    run(sys.executable, "-m", "venv", ENVIRONMENT)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extra}")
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
        run(PYTHON, "-m", "pytest", *(rest or ["-n", "2", "--dist", "loadfile"]))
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
