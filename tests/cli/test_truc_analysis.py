from cardsolve import truc

SMALL = "--ranks", 4, "--copies", 2, "--target", 3


def test_the_analysis_commands_give_the_librarys_figures(cli, tmp_path):
    base = truc.solution_at((0, 0), rules=truc.Rules(4, 2, 3))
    why = cli("truc", "advise", "--hand", "7 A K", "--why", *SMALL, "--json").json["why"]
    assert why == vars(base.explain("7 A K"))

    base.save(tmp_path / "base.zip")
    (tmp_path / "mine.py").write_text("def first(view):\n    return view.actions[0]\n")
    given = "--function", f"{tmp_path / 'mine.py'}:first", "--base", tmp_path / "base.zip", "--json"
    assert (
        cli("truc", "grade", *given).json["lower"] == truc.grade(lambda v: v.actions[0], base).lower
    )
    found = cli("truc", "exploit", "--seat", "dealer", "--best-response", *given).json
    assert found["gain"] > 0.01
    assert cli("truc", "sheet", *SMALL).out == f"{truc.cheat_sheet(base)}\n"
