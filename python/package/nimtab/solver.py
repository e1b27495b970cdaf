"""The solver."""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._native import Ruleset
from .arguments import (
    NORMAL,
    Columns,
    File,
    Request,
    Wrap,
    bounds,
    byte_count,
    column_names,
    count,
    game_list,
    game_text,
    is_misere,
    one_game,
    position_list,
    read,
    request,
)
from .errors import Stopped
from .limits import Clock
from .pictures import Styling
from .progress import reporter
from .results import (
    CensusSummary,
    CertificateCheck,
    Comparison,
    Explanation,
    Fault,
    Period,
    PositionLike,
    Proof,
    Quotient,
)
from .tables import Grid, Table, Where, texts
from .values import Values

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray
    from typing_extensions import Self

Game = str | Ruleset[int]

_CENSUS = ("grundy", "misere_grundy", "nim_values", "class")
_CHUNK = 16_384
_PERIOD_LIMIT = 65_536
# So many answers are kept by their text. That spares a solver with a store its threads.
_REMEMBERED = 4096
# The search for a proof's values gets this share of the time, and choosing the proof the rest.
_SEARCH_SHARE = 0.75


class Solver:
    """Solves games on a pool of threads, and keeps what it learns from one call to the next.

    `threads` is by default one for every core. With `store`, it also keeps its results in that
    folder and starts from them; the folder is locked until `close`. `memory_limit`, in bytes or
    as a text such as "2G", does not count what the rest of the process holds when a call starts.

    A call of over a second shows a line of progress in a terminal or a notebook. `progress` turns
    that on or off, is a function that takes each line, or is the seconds between lines for a log.

    A position is a text such as "*2+S2+T5", or is made by a `Ruleset`. `columns` are among
    outcome, grundy, misere_outcome, misere_grundy, nim_values, class, genus, phylum, short_genus,
    winning_move and misere_winning_move. Each table takes `where`, one or more conditions such as
    "outcome=P" or "period>100", and then has only the rows that meet them. `first`, `mark`, `grid`,
    `wrap`, `file` and `statistics` are the options of the commands. Each call takes `time_limit` in
    seconds, and what is not known by then is None, with an `IncompleteWarning`. Ctrl-C ends a call
    on the main thread, `cancel` ends those on any thread, and the solver stays usable.

    A copy of a solver, or one that is unpickled, has its settings and starts from nothing.
    """

    def __init__(
        self,
        threads: int | None = None,
        *,
        store: str | os.PathLike[str] | None = None,
        memory_limit: int | str | None = None,
        progress: bool | float | Callable[[str], object] | None = None,
    ) -> None:
        threads = None if threads is None else count("threads", threads)
        limit = None if memory_limit is None else byte_count(memory_limit)
        if store == "":
            raise ValueError("store is empty: give None for no store, or '.' for this folder")
        self._native = _native.Solver(threads, store, limit, reporter(progress))
        self._settings = (threads, store, limit, progress)
        self._answers: dict[tuple[str, tuple[str, ...]], Values] = {}

    def solve(
        self, position: PositionLike, columns: Columns = NORMAL, *, time_limit: float | None = None
    ) -> Values:
        """The values of one position. Only what `columns` needs is computed.

        >>> Solver().solve("*2+S2+T5", ["nim_values", "class"]).nim_values
        '6^7'
        """
        columns, key = column_names(columns), None
        if isinstance(position, str) and len(position) <= 100 and time_limit is None:
            key = (position, columns)
            if (values := self._answers.get(key)) is not None:
                return values
        clock = Clock(time_limit)
        values = Values._make(self._native.solve(position, columns, time_limit))
        if unknown := _unknown(values, columns):
            clock.warn(f"the position has no known {', '.join(unknown)}")
        elif key:
            if len(self._answers) >= _REMEMBERED:
                self._answers.clear()
            self._answers[key] = values
        return values

    def table(
        self,
        positions: Iterable[PositionLike],
        columns: Columns = NORMAL,
        *,
        where: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """A row for each position, in their order. They share their work and the time.

        Where all are single positions of one `Ruleset`, the column `position` has their own values.

        >>> Solver().table(["T4", "T5"], ["grundy"])["grundy"]
        [1, 4]
        """
        given, clock = position_list(positions), Clock(time_limit)
        cells, kept = self._native.table(given, column_names(columns), texts(where), time_limit)
        if not kept:
            return _table(cells, clock)
        table = _table([(name, list(itertools.compress(row, kept))) for name, row in cells], clock)
        table._lacks_rows = None in kept
        table._sure_rows = kept[: kept.index(None)].count(True) if None in kept else len(table)
        if table._lacks_rows:
            clock.warn(f"{kept.count(None)} rows are left out because their cell is not known")
        return table

    def heaps(
        self,
        game: Game | Iterable[Game] = (),
        max: int | None = None,
        columns: Columns = (),
        *,
        min: int = 0,
        file: File | None = None,
        where: Where = (),
        first: bool = False,
        mark: Where = (),
        grid: bool = False,
        wrap: Wrap = None,
        time_limit: float | None = None,
    ) -> Table:
        """A row for each heap `n` from `min` to `max` of a game such as "0.07", or of a `Ruleset`.

        With a list of games, a pattern or a `file`, the first column is the `game`. The built-in games
        have the columns `record` and `rare` too. Only `wrap="period"` needs no `max`.

        >>> Solver().heaps("kayles", 5, ["genus"], min=4)["genus"]
        ['1^031', '4^146']
        >>> Solver().heaps(["0.77", "0.07"], 4).grid()
        grundy  0  1  2  3  4
        0.77    0  1  2  3  1
        0.07    0  0  1  1  2
        """
        asked = request(where, first, mark, grid, wrap)
        if max is None and wrap != "period":
            raise TypeError("give max: only wrap='period' ends by itself")
        sizes = (count("min", min), None) if max is None else bounds(min, max)
        is_list = isinstance(game, Iterable) and not isinstance(game, str)
        games: list[Any] = [*game] if is_list else [game]  # type: ignore[misc]
        if not any(isinstance(game, Ruleset) for game in games):
            arguments = (game_list(games if is_list else games[0], file), *sizes)
            return self._query("heaps", arguments, asked, time_limit, asked.columns(columns))
        if max is None or wrap == "period" or file is not None:
            raise ValueError("a Ruleset has no proved period, and stands beside no file")
        table = self._heaps_of_rulesets(games, range(min, max + 1), columns, asked, time_limit)
        if not is_list:
            del table._cells["game"]
            table._styling = Styling(game=games[0].name)
        table = table.mark(mark) if mark else table
        return table._laid_out(asked.layout, None, ()) if asked.layout else table

    def sprouts(
        self,
        max: int,
        columns: Columns = (),
        *,
        family: str = "S",
        min: int = 0,
        where: Where = (),
        first: bool = False,
        mark: Where = (),
        grid: bool = False,
        time_limit: float | None = None,
    ) -> Table:
        """The members of Sprouts families, such as "S" or "S,A,L,P", from `min` to `max` spots."""
        arguments, asked = (family, *bounds(min, max)), request(where, first, mark, grid)
        return self._query("sprouts", arguments, asked, time_limit, asked.columns(columns))

    def boards(
        self,
        game: str,
        rows: int,
        files: int,
        columns: Columns = (),
        *,
        more: Iterable[int] = (),
        where: Where = (),
        first: bool = False,
        mark: Where = (),
        grid: bool = False,
        time_limit: float | None = None,
    ) -> Table:
        """The rectangles of "aces" or "cram" up to this size, or the positions of a vector game or a
        tartan game. `more` has the largest sizes of a third and a fourth heap.

        >>> Solver().boards("wythoff", 3, 5, where="outcome=P")["position"]
        ['wythoff:0x0', 'wythoff:1x2', 'wythoff:3x5']
        >>> Solver().boards("take/1x1x1", 1, 1, "grundy", more=[1], where="grundy=1")["position"]
        ['take/1x1x1:1x1x1']
        """
        sizes = [count("rows", rows), count("files", files), *(count("more", n) for n in more)]
        arguments = (game, sizes)
        asked = request(where, first, mark, grid)
        return self._query("boards", arguments, asked, time_limit, asked.columns(columns))

    def shapes(
        self,
        game: str,
        cells: int,
        columns: Columns = NORMAL,
        *,
        where: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """Every shape of "aces" or "cram" with up to this many joined cells."""
        arguments = (game, count("cells", cells))
        return self._query("shapes", arguments, where, time_limit, column_names(columns))

    def ruleset(
        self,
        path: str | os.PathLike[str],
        columns: Columns = NORMAL,
        *,
        where: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """Each position of a ruleset file, in its order."""
        arguments = (read(path),)
        return self._query("ruleset", arguments, where, time_limit, column_names(columns))

    def sequence(
        self, game: str | Ruleset[int], max: int, *, time_limit: float | None = None
    ) -> NDArray[numpy.int64]:
        """The Grundy values of the heaps 0 to `max`, or of those positions of a `Ruleset`.

        At a limit the array ends before the first unknown value, with an `IncompleteWarning`.

        >>> Solver().sequence("0.77", 5).tolist()
        [0, 1, 2, 3, 1, 4]
        """
        max, clock = count("max", max), Clock(time_limit)
        if isinstance(game, Ruleset):
            array = self._sequence_of_ruleset(game, max + 1, clock)
            known = len(array)
        else:
            array, known = self._native.sequence(game_text(game), max, time_limit)
        if known > max:
            return array
        clock.warn(f"the sequence has {known} of {max + 1} values")
        return array[:known].copy()

    def period(
        self, game: str, limit: int = _PERIOD_LIMIT, *, time_limit: float | None = None
    ) -> Period:
        """The period of a game's Grundy values, if the heaps up to `limit` prove one.

        >>> kayles = Solver().period("kayles")
        >>> kayles.status, kayles.period, kayles.preperiod
        ('proved', 12, 71)
        """
        (row,) = self.periods(one_game(game, "periods"), limit, time_limit=time_limit)
        return Period(**row)

    def periods(
        self,
        games: str | Iterable[str] = (),
        limit: int = _PERIOD_LIMIT,
        *,
        file: File | None = None,
        statistics: bool = False,
        where: Where = (),
        mark: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """The table of `nimtab period`, for games and patterns such as "0.??" or "subtract-within-9"."""
        arguments = (game_list(games, file), count("limit", limit), statistics)
        return self._query("periods", arguments, request(where, mark=mark), time_limit)

    def quotient(
        self, game: str, limit: int | None = None, *, time_limit: float | None = None
    ) -> Quotient:
        """A game's misère quotient: to the heap `limit`, or as far as a fixed amount of work goes.

        >>> Solver().quotient("kayles").order
        40
        """
        limit, clock = None if limit is None else count("limit", limit), Clock(time_limit)
        found = self._native.quotient(one_game(game, "quotients"), limit, time_limit)
        return Quotient(**_table(found.table(), clock)[0], monoid=found)

    def quotients(
        self,
        games: str | Iterable[str] = (),
        limit: int | None = None,
        *,
        file: File | None = None,
        effort: int = 1,
        explain: bool = False,
        where: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """The table of `nimtab quotient`, for games and patterns as in `periods`."""
        limit = None if limit is None else count("limit", limit)
        arguments = (game_list(games, file), limit, count("effort", effort), explain)
        return self._query("quotients", arguments, where, time_limit)

    def census(
        self,
        spots: int,
        columns: Columns = _CENSUS,
        *,
        where: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """Every Sprouts land that arises from this many spots. At a limit it raises `Stopped`."""
        arguments = (count("spots", spots),)
        return self._query(
            "census", arguments, where, time_limit, column_names(columns), whole=True
        )

    def census_summaries(
        self, spots: int, *, where: Where = (), time_limit: float | None = None
    ) -> Table:
        """The table of `nimtab census --summary`, for 1 to this many spots."""
        return self._query("census_summaries", (count("spots", spots),), where, time_limit)

    def census_summary(self, spots: int, *, time_limit: float | None = None) -> CensusSummary:
        """The counts of all that arises from so many spots. At a limit it raises `Stopped`.

        >>> Solver().census_summary(3).game_trees
        55
        """
        spots, clock = count("spots", spots), Clock(time_limit)
        return CensusSummary(*self._native.census_summary(spots, clock.limit))

    def compare(
        self,
        a: PositionLike,
        b: PositionLike,
        play: Literal["normal", "misere"] = "normal",
        *,
        time_limit: float | None = None,
    ) -> Comparison:
        """Whether two games have the same outcome beside every game, in this kind of play.

        >>> Solver().compare("T1", "T8", "misere")
        Comparison(equal=False, x=Position('*0'))
        """
        clock = Clock(time_limit)
        equal, x = self._native.compare(a, b, is_misere(play), time_limit)
        if equal is None:
            clock.warn("the comparison has no verdict")
        elif not equal and x is None:
            clock.warn("no game that tells the two apart is known")
        return Comparison(equal, x)

    def comparisons(
        self,
        a: PositionLike,
        b: PositionLike,
        plays: str | Iterable[str] = ("normal", "misere"),
        *,
        where: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """The table of `nimtab compare`."""
        arguments = tuple(map(is_misere, texts(plays)))
        return self._query("compare", arguments, where, time_limit, given=[a, b])

    def explanations(
        self,
        positions: Iterable[PositionLike],
        columns: Columns = NORMAL,
        *,
        where: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """The table of `nimtab solve --explain`: each position, and each of its options."""
        given = position_list(positions)
        return self._query("explain", (), where, time_limit, column_names(columns), given)

    def explain(
        self, position: PositionLike, columns: Columns = NORMAL, *, time_limit: float | None = None
    ) -> Explanation:
        """Why a position has its values: its options, the mex, and what makes it wild."""
        columns, clock = column_names(columns), Clock(time_limit)
        values, options, text = self._native.explain(position, columns, time_limit)
        why = Explanation(Values._make(values), Table(options), text)
        if _unknown(why.values, columns) or not why.options.is_complete:
            clock.warn("the explanation has unknown values")
        return why

    def review(
        self,
        record: str,
        columns: Columns = (),
        *,
        where: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """A row for each move of a Sprouts game in the players' notation, with its mistakes.

        The value is by default the outcome in the record's kind of play.

        >>> Solver().review("4+ 1(5)2 1(6)1[3]")["better_move"]
        ['1(5)1', '3(6)5']
        """
        return self._query("review", (record,), where, time_limit, column_names(columns, ()))

    def reproduce(
        self,
        names: str | Iterable[str],
        further: int = 0,
        *,
        where: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """Published figures beside the computed ones, with their citations in `notes`."""
        return self._query("reproduce", (texts(names), further), where, time_limit)

    def published_tables(self) -> Table:
        """The name and the title of each table that `reproduce` has."""
        return self._query("published_tables", (), (), None)

    def bench(
        self,
        names: str | Iterable[str] = (),
        threads: Iterable[int] = (),
        *,
        positions: Iterable[PositionLike] = (),
        file: File | None = None,
        columns: Columns = NORMAL,
        where: Where = (),
        time_limit: float | None = None,
    ) -> Table:
        """The speed of workloads and of positions, by default of all workloads, by the threads."""
        arguments = (texts(names), list(threads), None if file is None else read(file))
        given = position_list(positions)
        return self._query("bench", arguments, where, time_limit, column_names(columns), given)

    def verify(
        self,
        table: Table | str | os.PathLike[str],
        game: str | None = None,
        *,
        time_limit: float | None = None,
    ) -> Table:
        """Recomputes a table, or one in a file. Heaps there need their `game`, unless they are strips.

        A grid of boards may be given the game that `boards` takes.

        It has a row for each cell that differs or was not reached. Its `notes` say what was not
        checked, and it warns if it finds no such cell and still cannot confirm the table.
        """
        clock = Clock(time_limit)
        if isinstance(table, Table):
            source = table._source if isinstance(table, Grid) else table
            game = game or (source._styling.game if source._is_built_in else None)
        text = table.to_text() if isinstance(table, Table) else read(table)
        cells, is_confirmed, notes = self._native.verify(text, game, time_limit)
        faults = _table(cells, clock)
        faults.notes, faults._lacks_rows = notes, not is_confirmed and not faults
        if faults._lacks_rows:
            clock.warn("the table states no value, or not all of it was read")
        return faults

    def prove(
        self,
        positions: Iterable[PositionLike],
        columns: Columns = NORMAL,
        *,
        time_limit: float | None = None,
    ) -> Proof:
        """As `table`, with a certificate of the outcomes and Grundy values in either kind of play."""
        given, clock = position_list(positions), Clock(time_limit)
        cells, proof = self._native.prove(given, column_names(columns), time_limit)
        left_out, misere_left_out = proof.left_out()
        if left_out or misere_left_out:
            lack = f"{left_out} known rows in normal play, and {misere_left_out} in misère play"
            clock.warn(f"the certificate leaves out {lack}")
        return Proof(_table(cells, clock, _SEARCH_SHARE), left_out, misere_left_out, proof, given)

    def check(
        self,
        certificate: Proof | str | os.PathLike[str],
        positions: Iterable[PositionLike] = (),
        *,
        time_limit: float | None = None,
    ) -> CertificateCheck:
        """Checks a `Proof`, or the certificate in a file, without any search.

        A file that is about a `Ruleset` needs the `positions` that were proved.

        >>> solver = Solver()
        >>> solver.check(solver.prove(["S5+T3"])).faults
        []
        """
        given, clock = position_list(positions), Clock(time_limit)
        if isinstance(certificate, Proof):
            text, given = str(certificate), given or certificate._positions
        else:
            text = read(certificate)
        checked = self._native.check(text, given, clock.limit)
        rows, misere_rows, components, faults, recomputed_rows = checked
        found = [Fault(*fault) for fault in faults]
        return CertificateCheck(rows, misere_rows, components, found, recomputed_rows)

    def cancel(self) -> None:
        """Makes the calls that are running on any thread raise `Stopped`. Later calls are free."""
        self._native.cancel()

    def forget(self) -> None:
        """Frees all that it has learned. A store keeps its results."""
        self._answers.clear()
        self._native.forget()

    def close(self) -> None:
        """Ends its threads and unlocks its store. So does the end of a `with` block."""
        self._answers.clear()
        self._native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[[], Solver], tuple[()]]:
        threads, store, limit, progress = self._settings
        if store is not None:
            raise TypeError(
                "a Solver with a store cannot be copied or pickled, since a store has one user: "
                "let each worker make a Solver with a store of its own"
            )
        return functools.partial(type(self), threads, memory_limit=limit, progress=progress), ()

    def _sequence_of_ruleset(
        self, game: Ruleset[int], length: int, clock: Clock
    ) -> NDArray[numpy.int64]:
        """The rows are made a few at a time, since a limit may come long before the last."""
        import numpy

        values, cancels = list[int](), self._native.cancels()
        while len(values) < length:
            rows = range(len(values), min(len(values) + _CHUNK, length))
            given: list[PositionLike] = list(map(game, rows))
            if self._native.cancels() != cancels:
                raise Stopped("the call was cancelled")
            left = clock.left() if values else clock.limit
            (_, (_, cells)), _ = self._native.table(given, ["grundy"], [], left)
            values += itertools.takewhile(lambda cell: cell is not None, cells)
            if None in cells:
                break
        return numpy.array(values, dtype=numpy.int64)

    def _heaps_of_rulesets(
        self,
        games: list[Game],
        sizes: range,
        columns: Columns,
        asked: Request,
        time_limit: float | None,
    ) -> Table:
        """One game after the other. For a first row, the heaps are taken a few at a time."""
        columns, clock = asked.columns(columns), Clock(time_limit)
        whole = Table((name, []) for name in ("game", "n", *columns))
        for game in games:
            rest = sizes
            while rest:
                step = 1 + rest[0] // 64 if asked.first and not isinstance(game, str) else len(rest)
                heaps, rest, left = rest[:step], rest[step:], clock.left()
                if isinstance(game, str):
                    arguments = (game_list([game]), heaps[0], heaps[-1])
                    chosen = request(asked.where, asked.first)
                    part = self._query("heaps", arguments, chosen, left, columns)
                else:
                    part = self.table(map(game, heaps), columns, where=asked.where, time_limit=left)
                    if asked.first and (part or not part.is_complete):
                        part, rest = _first_row(part), rest[:0]
                    part._cells.update(game=[game.name] * len(part), n=part._cells["position"])
                for name, cells in whole._cells.items():
                    cells += part._cells[name]
                if asked.where and not whole._lacks_rows:
                    whole._sure_rows = (whole._sure_rows or 0) + (part._sure_rows or 0)
                whole._lacks_rows |= part._lacks_rows
        return whole

    def _query(
        self,
        name: str,
        arguments: tuple[object, ...],
        asked: Request | Where,
        time_limit: float | None,
        columns: tuple[str, ...] = (),
        given: Iterable[PositionLike] = (),
        whole: bool = False,
    ) -> Table:
        """The table of the library's query with this name. One that must be `whole` lacks no row."""
        clock, asked = Clock(time_limit), asked if isinstance(asked, Request) else request(asked)
        found = self._native.query(name, arguments, [*given], columns, asked, time_limit)
        cells, notes, shortfall, sure_rows, styling = found
        if shortfall and whole:
            raise Stopped(f"the time or the memory ran out: {shortfall}")
        table = _table(cells, clock)
        table.notes, table._sure_rows, table._lacks_rows = notes, sure_rows, bool(shortfall)
        table._styling, table._is_built_in = Styling(*styling), True
        if shortfall:
            clock.warn(shortfall)
        return Grid(table) if asked.layout else table


def _first_row(table: Table) -> Table:
    """The first of the chosen rows, unless one before it may be missing."""
    first = table[: 0 if table._sure_rows == 0 else 1]
    first._sure_rows, first._lacks_rows = len(first), not first and table._lacks_rows
    return first


def _table(cells: list[tuple[str, list[Any]]], clock: Clock, share: float = 1) -> Table:
    """The table of these columns, with a warning if it is incomplete."""
    table = Table(cells)
    if not table.is_complete:
        rows = sum(None in row for row in zip(*(column for _, column in cells[1:])))
        clock.warn(f"unknown cells are left in {rows} of {len(table)} rows", share)
    return table


def _unknown(values: Values, columns: tuple[str, ...]) -> list[str]:
    return [column for column in columns if values[_place(column)] is None]


@functools.cache
def _place(column: str) -> int:
    """That of a column among the fields of `Values`."""
    name = column.strip().rstrip("_")
    return Values._fields.index("class_" if name == "class" else name)
