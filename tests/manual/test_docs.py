"""The manual is true: its commands and snippets run, its links work, and it has every public name.

Every `python`, `pycon` and `sh` block is run, and a `text` block straight after an `sh` block is
what that prints. A block that needs a full-size solve has the line `<!-- slow -->` above it. The
others stay quick by sharing small packs, the shipped first tricks and the round at 10-10.
"""

import doctest
import importlib
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from cardsolve import piquet

ROOT = Path(__file__).parents[2]
PAGES = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
SCRIPTS = sorted(ROOT.glob("examples/*.py"))
PUBLIC_MODULES = [
    "cardsolve",
    "cardsolve.truc",
    "cardsolve.piquet",
    "cardsolve.piquet.several",
    "cardsolve.piquet.normand",
    "cardsolve.piquet.voleur",
]
BLOCK = re.compile(
    r"(?P<slow><!-- slow -->\n)?```(?P<language>\w+)\n(?P<code>.*?)```"
    r"(?=\n\n```text\n(?P<output>.*?)```|)",
    re.S,
)


def blocks(language):
    return [
        pytest.param(
            block, id=f"{path.stem}-{number}", marks=pytest.mark.slow if block["slow"] else ()
        )
        for path, text in PAGES.items()
        for number, block in enumerate(BLOCK.finditer(text))
        if block["language"] == language
    ]


def code_in(text, language):
    return [block["code"] for block in BLOCK.finditer(text) if block["language"] == language]


def section(page, heading):
    """The text under the heading that has these words, up to the next heading."""
    text = PAGES[ROOT / "docs" / page]
    return re.search(rf"^#+ [^\n]*{re.escape(heading)}[^\n]*\n(.*?)(^##|\Z)", text, re.S | re.M)[1]


@pytest.fixture
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def skip_without_openspiel(code):
    if re.search("poker|openspiel", code):
        pytest.importorskip("pyspiel")


@pytest.mark.parametrize("block", blocks("python"))
def test_a_snippet_runs(block, beside_the_examples, capsys):
    skip_without_openspiel(block["code"])
    exec(block["code"], {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("block", blocks("sh"))
def test_a_command_runs(block, beside_the_examples, cli):
    skip_without_openspiel(block["code"])
    for line in block["code"].splitlines():
        outcome = cli(*shlex.split(line)[1:])
        assert (outcome.status, bool(outcome.out)) == (0, True), outcome.err
    if block["output"]:
        assert outcome.out == block["output"]


@pytest.mark.slow
def test_the_tutorial_shows_real_output():
    session = "".join(code_in(PAGES[ROOT / "docs/tutorial.md"], "pycon"))
    # Doctest ends an output at a blank line, unless that is spelt out.
    session = session.replace("\n\n", "\n<BLANKLINE>\n")
    example, report = doctest.DocTestParser().get_doctest(session, {}, "tutorial", None, 0), []
    failed, tried = doctest.DocTestRunner().run(example, out=report.append)
    assert tried > 15 and not failed, "".join(report)


@pytest.mark.parametrize("game", ["truc", "piquet"])
def test_the_readme_shows_real_output(cli, game):
    readme = PAGES[ROOT / "README.md"]
    command = re.search(f"python3 run.py ({game} .*)", readme)[1]
    outcome = cli(*shlex.split(command))
    assert outcome.status == 0, outcome.err
    assert outcome.out in code_in(readme, "text")


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_an_example_runs(script, beside_the_examples, monkeypatch, capsys):
    flags = ["--quick"] if script.stem.endswith("findings") else []
    monkeypatch.setattr("sys.argv", [script.name, *flags])
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out


def test_there_are_snippets_commands_and_examples_to_check():
    assert min(len(blocks("python")), len(blocks("sh")), len(SCRIPTS)) > 5
    printed = [case.values[0]["code"] for case in blocks("sh") if case.values[0]["output"]]
    assert {command.split()[2] for command in printed} >= {"sheet", "crib", "lookup"}


@pytest.mark.parametrize(
    "name", ["piquet-seat", "piquet-deal", "piquet-chouette", "normand-seat", "voleur-deal"]
)
def test_the_records_shown_are_the_examples(name):
    record = (ROOT / f"examples/{name}.txt").read_text("utf-8")
    assert record in code_in(PAGES[ROOT / "docs/files.md"], "text")


@pytest.fixture
def record(tmp_path):
    def write(text):
        path = tmp_path / "record.txt"
        path.write_text(text, "utf-8")
        return path

    return write


def test_the_records_from_memory_are_read(record):
    told, final_hand = code_in(section("files.md", "From memory"), "text")
    assert piquet.read_view(record(told)) == piquet.read_view(ROOT / "examples/piquet-seat.txt")
    assert piquet.read_view(record(final_hand)).discards == ("9H", "7H", "8D", "7C")


def test_the_score_sheet_is_read(record, cli):
    sheet = code_in(section("files.md", "Score sheets"), "text")[0]
    assert cli("piquet", "score", record(sheet), "--json").json["partie"]["totals"] == [34, 40]


@pytest.mark.parametrize("module", PUBLIC_MODULES)
def test_every_public_name_has_its_line(module):
    listed = re.findall(r"`(\w+)`", section("python.md", f"`{module}`"))
    assert [name for name in importlib.import_module(module).__all__ if name not in listed] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^#)]*)#?([^)]*)\)", BLOCK.sub("", PAGES[page])):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
