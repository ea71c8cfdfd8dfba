"""The docstrings are the reference: each is complete, and its example runs."""

import dataclasses
import doctest
import inspect
import pydoc
import re

import pytest
from public_names import PUBLIC, methods_of

SLOW = {
    "cardsolve.piquet.solve",
    "cardsolve.truc.Exploit",
    "cardsolve.truc.exploit",
    "cardsolve.truc.figures",
    "cardsolve.truc.report",
    "cardsolve.truc.rules_of_thumb",
}


def documented(text, heading):
    section = re.search(f"^{heading}:\n((?:    .*\n?)+)", text, re.M)
    return re.findall(r"^    (\w+):", section[1], re.M) if section else []


def check_function(function):
    text, signature = inspect.getdoc(function), inspect.signature(function)
    parameters = [name for name in signature.parameters if name != "self"]
    assert documented(text, "Args") == parameters
    assert ("Returns:" in text) == (signature.return_annotation is not None)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_is_complete(name):
    named = PUBLIC[name]
    text = inspect.getdoc(named)
    assert ">>> " in text
    if inspect.isfunction(named):
        check_function(named)
        assert documented(text, "Raises")
        return
    fields = getattr(named, "_fields", ())
    if dataclasses.is_dataclass(named):
        fields = [field.name for field in dataclasses.fields(named) if field.name[0] != "_"]
    assert {*fields} <= {*documented(text, "Attributes")}
    for method in methods_of(named).values():
        is_alias = inspect.getdoc(method).startswith("The same as `")
        if inspect.signature(method).parameters.keys() - {"self"} and not is_alias:
            check_function(method)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=pytest.mark.slow) if name in SLOW else name for name in PUBLIC],
)
def test_an_example_gives_what_it_shows(name, tmp_path, monkeypatch):
    text = inspect.getdoc(PUBLIC[name])
    if re.search("poker|openspiel_game", text):
        pytest.importorskip("pyspiel")
    monkeypatch.chdir(tmp_path)
    example, report = doctest.DocTestParser().get_doctest(text, {}, name, None, 0), []
    failed, tried = doctest.DocTestRunner().run(example, out=report.append)
    assert tried and not failed, "".join(report)


@pytest.mark.parametrize("name", PUBLIC)
def test_help_shows_no_private_path(name):
    if callable(PUBLIC[name]):  # A value, such as truc.PUT, does not know its own name.
        assert f"{PUBLIC[name].__module__}.{PUBLIC[name].__qualname__}" == name
    assert not re.findall(
        r"cardsolve[\w.]*\._\w+", pydoc.render_doc(PUBLIC[name], renderer=pydoc.plaintext)
    )
