"""Many games, grids, arrays and pictures."""

import pickle

import nimtab
import numpy
import pytest

queen = nimtab.Ruleset(
    lambda p: [
        (p[0] - k * a, p[1] - k * b)
        for a, b in [(1, 0), (0, 1), (1, 1)]
        for k in range(1, max(p) + 1)
        if k * a <= p[0] and k * b <= p[1]
    ]
)


def test_many_games(solver, tmp_path):
    table = solver.heaps(["kayles", "0.0?"], 3, "grundy")
    assert table.columns == ["game", "n", "grundy"] and len(table) == 36
    assert table.select("grundy") == table and solver.heaps(["0.7"], 0).columns[0] == "game"
    wild = solver.heaps(["0.77", "0.07"], 10**5, "class", where="class=wild", first=True)
    assert wild["n"] == [5, 10]
    assert solver.heaps("kayles", 99, "rare", where="record=yes")["n"] == [
        0,
        1,
        2,
        3,
        5,
        11,
        15,
        27,
    ]
    (tmp_path / "games").write_text("0.161\nsubtract-within-2\n")
    periods = solver.periods(file=tmp_path / "games", limit=30_000, statistics=True)
    assert (len(periods), periods[0].rare_heaps, periods[0].last_zero) == (4, 489, 429)
    assert solver.periods("subtract-within-7", where="period>=22")["code"] == ["subtract-2-5-7"]
    with pytest.raises(ValueError, match="several games"):
        solver.period("subtract-within-3")


def test_the_heaps_of_a_ruleset(solver, dim):
    assert solver.heaps(dim, 4, min=1).to_text("bfile") == "1 1\n2 2\n3 1\n4 3\n"
    assert (
        solver.heaps([dim, "0.7"], 2, grid=True).to_text() == "grundy,0,1,2\ndim,0,1,2\n0.7,0,1,0\n"
    )
    assert solver.heaps(dim, 10**12, where="grundy>4", first=True)["n"] == [16]
    assert solver.heaps(dim, 9, where="grundy=1").to_text("terms") == "1,3,5,7,9\n"
    assert solver.heaps(dim, 3).wrap(2).to_numpy().tolist() == [[0, 1], [2, 1]]
    with pytest.raises(ValueError, match="no proved period"):
        solver.heaps(dim, wrap="period")


def test_a_grid_is_written_and_shown_with_its_marks(solver, tmp_path):
    kayles = solver.heaps("kayles", wrap="period")
    assert isinstance(kayles, nimtab.Grid) and kayles["grundy"] == list(range(0, 84, 12))
    assert kayles._repr_html_().count("<b>") == kayles.to_text("markdown").count("**") // 2 == 14
    genus = solver.heaps(["0.77", "0.07"], 5, ["genus", "class"], min=4).grid(
        "genus", mark="class=wild"
    )
    assert "<td><b>4<sup>146</sup></b></td>" in genus._repr_html_()
    assert genus["5"][0].exponent(2) == 6 and len(solver.verify(genus)) == 0
    genus.write(tmp_path / "g.tex")
    assert r"\mathbf{4^{146}}" in (tmp_path / "g.tex").read_text()
    assert pickle.loads(pickle.dumps(genus)).to_text("markdown") == genus.to_text("markdown")
    assert len(solver.verify(solver.heaps("0.6", 50, wrap=7))) == 0
    with pytest.raises(ValueError, match="one value column"):
        solver.heaps("kayles", 5, ["grundy", "class"]).grid()


def test_pairs_are_an_array(solver):
    pairs = [(a, b) for a in range(6) for b in range(9)]
    table, built_in = solver.table(map(queen, pairs)), solver.boards("wythoff", 5, 8)
    assert table.to_numpy().shape == (6, 9) and table.to_numpy().dtype == numpy.int64
    assert (table.to_numpy() == built_in.to_numpy()).all() and table.grid() == built_in.grid()
    assert table.grid().to_text("terms") == built_in.grid().to_text("terms")
    assert built_in.to_numpy("outcome")[3, 5] == "P"
    assert solver.heaps("kayles", 4).to_numpy().tolist() == [0, 1, 2, 3, 1]
    loops = solver.sprouts(3, family="L").to_numpy()
    assert loops.mask.tolist() == [[False, False, False], [True, False, True]]
    assert solver.table(["T5", "S60"], time_limit=0.1).to_numpy().tolist() == [4, None]


def test_pictures(solver, dim, tmp_path):
    pairs = solver.table(map(queen, [(a, b) for a in range(5) for b in range(5)]))
    picture = pairs.plot(mark="outcome=P", title="Queens")
    assert all(words in picture.svg for words in ("Queens", "outcome=P", "Second number"))
    assert pickle.loads(pickle.dumps(picture))._repr_png_()[0].startswith(b"\x89PNG")
    assert "proved period 34" in solver.heaps("0.07", 200).plot().svg
    assert "each position" in solver.table(map(dim, range(30))).plot().svg
    assert "exception" in solver.heaps("kayles", wrap="period").plot().svg
    solver.boards("wythoff", 99, 99).write(tmp_path / "w.SVG")
    assert "<image" in (tmp_path / "w.SVG").read_text()
    with pytest.raises(ValueError, match=".svg or .png"):
        pairs.plot(tmp_path / "a.pdf")


def test_positions_are_timed(solver, tmp_path):
    (tmp_path / "list").write_text("S3\n")
    table = solver.bench(positions=["T5"], file=tmp_path / "list", columns="genus")
    assert table["workload"] == ["T5", "S3"] and len(solver.verify(table)) == 0


def test_progress_at_an_interval(capsys):
    nimtab.Solver(progress=0.1).solve("S80", time_limit=2.5)
    assert "solving" in capsys.readouterr().err.splitlines()[0]
