"""Set up a virtual environment in .venv, then run cardsolve or its tests there.

python run.py truc odds       any cardsolve command
python run.py test            the tests; further arguments go to pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the checkout, unless it already is with these extras and this pyproject.toml."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}.txt"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing cardsolve in .venv. Later runs skip this.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The install failed; pip's message is above.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    """Run the command, and return its exit status."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("cardsolve needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    install("[dev]" if testing else "")
    command = ["pytest", *arguments[1:]] if testing else ["cardsolve", *arguments]
    with subprocess.Popen([PYTHON, "-m", *command], cwd=ROOT if testing else None) as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the child's to handle.
        return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
