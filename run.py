"""Set up a virtual environment in .venv, then run cardsolve, its tests or its manual there.

python run.py truc odds       any cardsolve command
python run.py serve           the study table in the browser
python run.py test            the tests; further arguments go to pytest
python run.py docs            build the manual in site/, strictly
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
# For each job that is not a cardsolve command: the extras that it needs, and its own command.
CHORES = {"test": ["[dev]", "pytest"], "docs": ["[docs]", "mkdocs", "build", "--strict"]}


def install(extras: str) -> None:
    """Install the checkout, unless it already is with these extras and this pyproject.toml."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}.txt"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing cardsolve in .venv. Later runs skip this.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip += ["--no-compile", "--editable", f".{extras}"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The install failed; pip's message is above.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    """Run the command, and return its exit status."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("cardsolve needs Python 3.11 or later.")
    if chore := CHORES.get("".join(arguments[:1])):
        extras, command, folder = chore[0], ["-m", *chore[1:], *arguments[1:]], ROOT
    else:
        extras = "[web]" if arguments[:1] == ["serve"] else ""
        command, folder = ["-P", "-m", "cardsolve", *arguments], Path.cwd()
    # Byte-compiling every package would be most of the install, so Python does it on first import.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    install(extras)
    os.chdir(folder)
    if os.name == "posix":  # The command takes this process's place, and so gets its signals.
        os.execv(PYTHON, [PYTHON, *command])
    with subprocess.Popen([PYTHON, *command]) as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the child's to handle.
        return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
