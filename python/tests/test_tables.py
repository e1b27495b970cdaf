"""Tables as files, as data frames and in a notebook."""

import json
import pickle

import nimtab
import numpy
import pandas
import polars
import pytest


@pytest.fixture
def table(solver):
    """Its last row is out of reach."""
    columns = ["grundy", "genus", "winning_move"]
    solver.table(["T5", "*0"], columns)
    return solver.table([" T5", "*0", "S60"], columns, time_limit=0.2)


def test_rows_and_columns(table):
    assert (len(table), table["grundy"], table[-1].grundy) == (3, [4, 0, None], None)
    assert table[1] == {"position": "*0", "grundy": 0, "genus": "0^120", "winning_move": ""}
    assert [row.position for row in table[:2]] == ["T5", "*0"] and table[:2].is_complete
    assert repr(table.select("genus")).split("\n")[1::2] == ["T5        4^146", "S60       ?"]
    assert table.select(["genus", "grundy"]).columns == ["position", "genus", "grundy"]
    with pytest.raises(KeyError, match="only position, grundy"):
        table["class"]


def test_each_format(table, tmp_path):
    csv = "position,grundy,genus,winning_move\nT5,4,4^146,T2+T2\n*0,0,0^120,\nS60,?,?,?\n"
    for name in ("t.csv", "t.tex", "t.json", "t.md"):
        table.write(tmp_path / name)
    assert (tmp_path / "t.csv").read_text() == table.to_text() == csv
    assert "4^{146}" in (tmp_path / "t.tex").read_text()
    assert json.loads((tmp_path / "t.json").read_text())[0]["grundy"] == 4
    assert (tmp_path / "t.md").read_text() == table.to_text("markdown")


def test_a_table_that_cannot_be_written_leaves_the_old_file(table, tmp_path):
    path = tmp_path / "b.txt"
    path.write_text("old")
    with pytest.raises(ValueError, match="count up by 1"):
        table.write(path, "bfile")
    with pytest.raises(ValueError, match="no format 'xlsx'"):
        table.write(path, "xlsx")
    with pytest.raises(FileNotFoundError, match="absent"):
        table.write(tmp_path / "absent" / "t.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("name", "words"), [("t.pdf", "plot"), ("t.xlsx", ".csv")])
def test_a_name_that_promises_another_kind_of_file_is_refused(solver, tmp_path, name, words):
    with pytest.raises(ValueError, match=words):
        solver.table(["T5"]).write(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_nothing_is_written_over_a_store(tmp_path):
    path = tmp_path / "results.nimtab"
    with nimtab.Solver(store=tmp_path) as solver:
        proof = solver.prove(["S3"])
        before = path.read_bytes()
        for result in (proof.table, proof, pickle.loads(pickle.dumps(proof))):
            with pytest.raises(ValueError, match="the file of a store"):
                result.write(path)
    assert path.read_bytes() == before


def test_a_b_file(solver, dim):
    assert solver.table(map(dim, range(1, 5))).to_text("bfile") == "1 1\n2 2\n3 1\n4 3\n"
    both = solver.heaps("kayles", 3, ["grundy", "misere_grundy"])
    assert both.select("misere_grundy").to_text("terms") == "1,0,2,3\n"
    with pytest.raises(ValueError, match="one column"):
        both.to_text("bfile")
    with pytest.warns(nimtab.IncompleteWarning):
        assert nimtab.Table([("n", [0, 1, 2]), ("grundy", [0, None, 1])]).to_text("terms") == "0\n"


def test_whole_numbers_of_any_kind_are_numbers(solver):
    table = solver.table(map(nimtab.Ruleset(lambda n: range(-2, n)), numpy.arange(-2, 1)), "grundy")
    assert table.to_text() == "position,grundy\n-2,0\n-1,1\n0,2\n"
    assert table.to_text("bfile") == "-2 0\n-1 1\n0 2\n"
    assert json.loads(table.to_text("json"))[0]["position"] == -2
    assert table.to_pandas()["position"].tolist() == [-2, -1, 0]


def test_a_table_can_be_pickled(table):
    assert pickle.loads(pickle.dumps(table)) == table


def test_pandas(table, solver):
    frame = table.to_pandas()
    assert str(frame["grundy"].dtype) == "Int64" and frame["grundy"].sum() == 4
    assert frame["genus"][0] == "4^146" and frame["winning_move"][0] == "T2+T2"
    assert frame.isna().sum().tolist() == [0, 1, 1, 1]
    assert solver.table([f"*{2**64 - 1}"]).to_pandas()["grundy"][0] == 2**64 - 1
    assert pandas.isna(solver.periods("0.6", 99).to_pandas()["period"][0])
    assert solver.table([]).to_pandas().shape == (0, 3)


def test_polars(table, solver):
    frame = table.to_polars()
    assert frame.schema["grundy"] == polars.Int64 and frame["grundy"].to_list() == [4, 0, None]
    assert frame.row(0) == ("T5", 4, "4^146", "T2+T2")
    assert solver.periods("0.6", 99).to_polars()["period"].to_list() == [None]


def test_a_notebook_has_superscripts_and_only_the_ends_of_a_long_table(table, solver):
    assert "<td>4<sup>146</sup></td>" in table._repr_html_()
    shown = solver.heaps("kayles", 10_000)._repr_html_()
    assert shown.count("<tr>") < 50 and "<td>10000</td>" in shown and "10001 rows" in shown


def test_a_users_text_stays_text(solver):
    game = nimtab.Ruleset(lambda position: [])
    table = solver.table(map(game, ["<b>2^3</b>", "=1+1", None, (1, 2)]), "grundy")
    assert "<td>&lt;b&gt;2^3&lt;/b&gt;</td>" in table._repr_html_()
    assert table.to_text().split("\n")[2:5] == ["'=1+1,0", "None,0", '"(1, 2)",0']
    assert r"2\textasciicircum{}3" in table.to_text("latex")
    assert table.to_polars()["position"].to_list()[2:] == ["None", "(1, 2)"]
