"""Every kind of table that the library lists, through Python."""

import nimtab
import pytest
from nimtab import _native

TABLES = {
    "values": [
        lambda s, **more: s.table(["T5", "S2", "*3"], **more),
        lambda s, **more: s.sprouts(4, family="S,A", **more),
        lambda s, **more: s.boards("cram", 2, 4, **more),
        lambda s, **more: s.shapes("aces", 4, **more),
    ],
    "heaps": [lambda s, **more: s.heaps("kayles", 30, **more)],
    "periods": [lambda s, **more: s.periods(["0.77", "0.3F", "0.6"], 500, **more)],
    "quotients": [lambda s, **more: s.quotients(["0.75", "0.123"], explain=True, **more)],
    "census": [lambda s, **more: s.census_summaries(3, **more)],
    "lands": [lambda s, **more: s.census(2, **more)],
    "compare": [lambda s, **more: s.comparisons("T1", "T8", **more)],
    "explain": [lambda s, **more: s.explanations(["T4"], **more)],
    "review": [lambda s, **more: s.review("4+ 1(5)2 1(6)1[3]", **more)],
    "bench": [
        lambda s, **more: s.bench((), [1, 2], positions=["S3"], **more).select("threads", "checksum")
    ],
    "reproduce": [lambda s, **more: s.reproduce("aces-nim", **more)],
}


@pytest.mark.parametrize("kind", _native.kinds())
def test_each_kind_is_computed_chosen_from_and_verified(solver, kind):
    for call in TABLES[kind]:
        table = call(solver)
        assert table.is_complete and len(solver.verify(table)) == 0
        name = next(name for name in table.columns[1:] if len(set(table[name])) > 1)
        wanted = table[name][-1]
        chosen = call(solver, where=f"{name}={wanted}")
        assert list(chosen) == [row for row in table if row[name] == wanted]


def test_where_may_name_a_value_that_is_not_shown(solver, tmp_path):
    wild = solver.heaps("kayles", 10, "grundy", where="class=wild")
    assert (wild.columns, wild.to_text("terms")) == (["n", "grundy"], "5,9\n")
    nim = nimtab.Ruleset(range)
    assert solver.table(map(nim, range(4)), "grundy", where=["class=firm"])["position"] == [2, 3]
    (tmp_path / "game.txt").write_text("end:\na: end\nb: a\n")
    assert solver.ruleset(tmp_path / "game.txt", where="outcome=P")["position"] == ["end", "b"]
    with pytest.raises(ValueError, match="did you mean `grundy`"):
        solver.heaps("kayles", 3, where="grundi=1")


def test_a_row_that_may_meet_the_conditions_is_not_lost_in_silence(solver):
    with pytest.warns(nimtab.IncompleteWarning, match="left out"):
        table = solver.table(["T1", "S80"], where="outcome=N", time_limit=0.2)
    assert not table.is_complete and "S80" not in table["position"]
    with pytest.warns(nimtab.IncompleteWarning, match="left out"):
        assert not solver.sprouts(80, min=80, where="outcome=N", time_limit=0.1).is_complete


def test_verify_lists_a_false_cell(solver, tmp_path):
    (tmp_path / "mine.csv").write_text("heap,nimber\n3,2\n4,1\n")
    faults = solver.verify(tmp_path / "mine.csv", "0.137")
    assert [*faults] == [{"line": 3, "n": 4, "column": "grundy", "stated": 1, "computed": 0}]
