"""The commands and snippets in the manual run as written."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in sorted(ROOT.glob("docs/*.md"))
        for number, code in enumerate(
            re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
        )
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_a_snippet_runs(code, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("code", blocks("sh"))
def test_a_command_runs(code, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in code.splitlines():
        outcome = cli(*shlex.split(line)[1:])
        assert (outcome.status, bool(outcome.out)) == (0, True), outcome.err


def test_the_readme_shows_real_output(cli):
    readme = (ROOT / "README.md").read_text("utf-8")
    command = re.search(r"python3 run.py (truc advise.*)", readme)[1]
    assert cli(*shlex.split(command)).out in readme


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.stem)
def test_an_example_runs(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [script.name, *["--quick"] * script.stem.endswith("findings")])
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out
