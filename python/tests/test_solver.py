"""Each call on the built-in games, and what it refuses."""

import pickle

import nimtab
import numpy
import pytest

ALL = [name.rstrip("_") for name in nimtab.Values._fields]


def test_the_short_genus_tells_a_nim_heap_and_a_tame_game_from_a_wild_one(solver):
    table = solver.table(["T3", "T13", "T16", "0.35:4"], ["phylum", "short_genus"])
    assert list(table["phylum"]) == ["firm", "firm", "wild", "restive"]
    assert list(table["short_genus"]) == ["3", "1^1", "1^13", "1^2"]
    heaps = solver.heaps("kayles", 5, ["short_genus"], min=4)["short_genus"]
    assert all(isinstance(cell, nimtab.ShortGenus) for cell in [*table["short_genus"], *heaps])
    assert [cell.grundy for cell in heaps] == [1, 4]
    assert [cell._repr_html_() for cell in heaps] == ["1", "4<sup>146</sup>"]


def test_str_of_a_value_is_its_cell(solver):
    values = solver.solve("T5", ALL)
    cells = ["N", "4", "N", "1", "4^1", "wild", "4^146", "T2+T2", "T4", "restless", "4^146"]
    assert [str(value) for value in values] == cells
    assert (values.nim_values.grundy, values.nim_values.misere_grundy) == (4, 1)
    assert [values.genus.exponent(twos) for twos in range(6)] == [1, 4, 6, 4, 6, 4]
    assert solver.solve("*12", "genus").genus.exponents == (12, 14)
    assert solver.solve("T2+T2", "winning_move").winning_move == ""


def test_the_functions_of_the_module():
    assert nimtab.solve("*2+S2+T5", columns=["nim_values", "class"]).nim_values == "6^7"
    assert nimtab.table(["T4"]).columns == ["position", "outcome", "grundy"]
    assert nimtab.sequence("kayles", 3).tolist() == [0, 1, 2, 3]


def test_a_single_position_has_the_values_of_its_row(solver):
    texts = [f"T{n}+*{n % 3}" for n in range(25)] + ["S3", "cram:3x3", "{*2}+T5", "0.3F:9"]
    with nimtab.Solver() as other:
        rows = other.table(texts, ALL)
    for _ in range(2):
        for text, row in zip(texts, rows, strict=True):
            assert list(solver.solve(text, ALL)) == [row[name] for name in ALL]


@pytest.mark.parametrize("game", ["0.77", "0.6", "0.3F", "laskers-nim", "ruler", "subtract-2-5"])
def test_a_sequence_has_the_values_of_the_heaps(solver, game):
    values = solver.sequence(game, 1000)
    assert values.dtype == numpy.int64 and values.flags.writeable
    assert values.tolist() == solver.heaps(game, 1000, "grundy")["grundy"]


def test_a_long_sequence_keeps_its_period(solver):
    values = solver.sequence("kayles", 20_000_000)
    assert len(values) == 20_000_001 and (values[71:-12] == values[83:]).all()
    assert values[70] != values[82]


def test_periods(solver):
    kayles = solver.period("kayles")
    assert (kayles.status, kayles.period, kayles.preperiod, kayles.saltus) == ("proved", 12, 71, 0)
    assert (solver.period("0.6", 500).status, solver.period("0.6", 500).period) == ("open", None)
    assert solver.period("laskers-nim").saltus == 4
    assert solver.periods(["0.7?", "0.6"], 1000)["period"][-2:] == [12, None]


def test_quotients(solver):
    kayles = solver.quotient("kayles")
    assert (kayles.status, kayles.order, kayles.p_portion) == ("proved", 40, 9)
    assert "pretending function" in str(kayles) and r"\langle" in kayles.to_latex()
    assert solver.check(kayles.proof()).rows == 1
    assert solver.quotients(["0.123", "0.07"], 20)["status"][1] == "partial"


def test_the_census(solver):
    summary = solver.census_summary(3)
    assert (summary.game_trees, summary.wild) == (55, 1)
    lands = solver.census(3)
    assert len(lands) == summary.components
    assert lands["nim_values"] == solver.table(lands["position"], "nim_values")["nim_values"]


def test_compare(solver):
    assert solver.compare("T1", "T8")
    apart = solver.compare("T5", "*4", "misere")
    assert not apart and apart.verdict == "different"
    sums = solver.table(["T5" + apart.x, "*4" + apart.x], "misere_outcome")
    assert sums["misere_outcome"] == ["P", "N"]
    with pytest.raises(ValueError, match="neither true nor false"):
        bool(solver.compare("S40", "S41", time_limit=0.01))


def test_explain(solver):
    why = solver.explain("T4", "grundy")
    assert why.values.grundy == 1 and sorted(why.options["grundy"]) == [0, 2, 3, 3]
    assert "wins by a move to T1+T1" in str(why)


def test_a_certificate_is_checked_and_a_false_one_is_not(solver, tmp_path):
    proof, path = solver.prove(["S3+T3", "S4"], "nim_values"), tmp_path / "proof.txt"
    proof.write(path)
    assert proof.table["nim_values"][1] == "1^0" and path.read_text() == str(proof)
    check = solver.check(path)
    assert check and (check.rows, check.misere_rows) == (2, 2)
    path.write_text(str(proof).replace("row N 1 S4", "row N 2 S4"))
    assert "S4" in solver.check(str(path)).faults[0].entry
    path.write_text(str(proof).replace("row N 1 S4", "row N 1 Q4"))
    with pytest.raises(nimtab.ParseError) as raised:
        solver.check(path)
    assert "Q4" in path.read_text().splitlines()[raised.value.line - 1]


def test_a_row_past_the_checkers_reach_is_counted_apart(solver):
    check = solver.check(solver.prove(["T1000000000000", "laskers-nim:1000000"]))
    assert check and (check.rows, check.recomputed_rows) == (2, 1)


def test_a_store_is_locked_and_is_used_again(tmp_path):
    with nimtab.Solver(store=tmp_path) as first:
        assert first.solve("S11", "outcome").outcome == "N"
        with pytest.raises(nimtab.StoreError):
            nimtab.Solver(store=tmp_path)
    with pytest.raises(ValueError, match="closed"):
        first.solve("S11", "outcome")
    size = sum(file.stat().st_size for file in tmp_path.iterdir())
    with nimtab.Solver(store=str(tmp_path)) as second:
        assert second.solve("S11", "outcome").outcome == "N"
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) == size > 1000


def test_a_parse_error_keeps_its_place(solver):
    with pytest.raises(nimtab.ParseError, match="index 1, 'S2..S3', column 4") as raised:
        solver.table(["T1", "S2++S3"])
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.index, error.column, error.text) == (1, 4, "S2++S3")
    assert isinstance(error, ValueError)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda s: s.solve("T1", ["grundi"]), ValueError, "no column 'grundi'"),
        (lambda s: s.solve(5), TypeError, "5 is neither"),
        (lambda s: s.solve("T1", time_limit=-1), ValueError, "time_limit"),
        (lambda s: s.solve("ruler:4", "class"), nimtab.LimitError, "misère"),
        (lambda s: s.sequence(0.6, 5), TypeError, "a game is a text"),
        (lambda s: s.sequence("kayels", 5), nimtab.ParseError, "kayles"),
        (lambda s: s.sequence("0.6", -1), nimtab.LimitError, "max must be"),
        (lambda s: s.sequence("0.6", 1e3), TypeError, "whole number"),
        (lambda s: s.sequence("0.77", 10**15), MemoryError, "bytes"),
        (lambda s: s.heaps("0.77", 2**64 - 1), MemoryError, "rows"),
        (lambda s: s.heaps("0.77", 1, min=2), ValueError, "above max"),
        (lambda s: s.period("0.7?"), ValueError, "call periods"),
        (lambda s: s.quotient("ruler"), nimtab.LimitError, "ruler"),
        (lambda s: s.review("3+ 1(4)2\n1(5)9"), nimtab.ParseError, "line 2, column 1: move 2"),
        (lambda s: s.sequence("0.6", True), TypeError, "whole number"),
        (lambda s: s.solve("T1", time_limit=True), TypeError, "seconds"),
        (lambda s: s.heaps("0.6", 4, 10), TypeError, "columns are names"),
        (lambda s: s.periods(["0.77", 0.60]), TypeError, "a game is a text"),
        (lambda s: nimtab.Solver(memory_limit=4), ValueError, "'4M' or '4G'"),
        (lambda s: nimtab.Solver(memory_limit="500"), ValueError, "'500M' or '500G'"),
        (lambda s: nimtab.Solver(progress="off"), TypeError, "True, False"),
        (lambda s: nimtab.Solver(store=""), ValueError, "None for no store"),
        (lambda s: s.solve("21"), nimtab.ParseError, "21!"),
        (lambda s: s.census(9), nimtab.LimitError, "at most 8"),
        (lambda s: s.compare("T1", "T2", "both"), ValueError, "play"),
        (lambda s: nimtab.Solver(threads=0), nimtab.LimitError, "threads"),
        (lambda s: nimtab.Solver(memory_limit="much"), ValueError, "500M"),
    ],
)
def test_bad_input_is_refused_with_its_cause(solver, call, kind, words):
    with pytest.raises(kind, match=words):
        call(solver)
