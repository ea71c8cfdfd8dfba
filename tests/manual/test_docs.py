"""The commands and snippets in the manual run as written."""

import doctest
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
        )
    ]


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", blocks("python"))
def test_a_snippet_runs(code, capsys):
    if re.search("poker|openspiel", code):
        pytest.importorskip("pyspiel")
    exec(code, {})
    assert capsys.readouterr().out


def test_the_tutorial_shows_real_output():
    blocks = re.findall("```pycon\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.S)
    # Doctest ends an output at a blank line, unless that is spelt out.
    session = "".join(blocks).replace("\n\n", "\n<BLANKLINE>\n")
    example, report = doctest.DocTestParser().get_doctest(session, {}, "tutorial", None, 0), []
    failed, tried = doctest.DocTestRunner().run(example, out=report.append)
    assert tried > 15 and not failed, "".join(report)


@pytest.mark.parametrize("code", blocks("sh"))
def test_a_command_runs(code, cli):
    if "poker" in code:
        pytest.importorskip("pyspiel")
    for line in code.splitlines():
        outcome = cli(*shlex.split(line)[1:])
        assert (outcome.status, bool(outcome.out)) == (0, True), outcome.err


@pytest.mark.parametrize("game", ["truc", "piquet"])
def test_the_readme_shows_real_output(cli, game):
    readme = (ROOT / "README.md").read_text("utf-8")
    command = re.search(f"python3 run.py ({game} .*)", readme)[1]
    outcome = cli(*shlex.split(command))
    assert outcome.status == 0, outcome.err
    assert f"```text\n{outcome.out}```" in readme


def test_there_are_snippets_commands_and_examples_to_check():
    assert min(len(blocks("python")), len(blocks("sh")), len([*ROOT.glob("examples/*.py")])) > 5


@pytest.mark.parametrize(
    "name", ["piquet-seat", "piquet-deal", "piquet-chouette", "normand-seat", "voleur-deal"]
)
def test_the_records_shown_are_the_examples(name):
    record = (ROOT / f"examples/{name}.txt").read_text("utf-8")
    assert any(record in page.read_text("utf-8") for page in PAGES)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_every_link_leads_somewhere(page):
    prose = re.sub("```.*?```", "", page.read_text("utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\(([^#)]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.slow
@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.stem)
def test_an_example_runs(script, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [script.name, *["--quick"] * script.stem.endswith("findings")])
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out
