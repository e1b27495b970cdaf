"""Tables and grids: their rows and columns, their files, and how a notebook shows them."""

from __future__ import annotations

import copy
import html
import os
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, cast, overload

from . import _native
from .limits import warn
from .pictures import Picture, Styling
from .values import Power

if TYPE_CHECKING:
    import pandas
    import polars
    from numpy.typing import NDArray

Where = str | Iterable[str]
Format = Literal["csv", "tsv", "markdown", "latex", "json", "bfile", "terms"]

# The columns of numbers in which a cell may be empty, or all cells unknown.
_NUMBERS = {"grundy", "misere_grundy", "period", "preperiod", "last_exception", "saltus"}
_NUMBERS |= {"rare_heaps", "last_rare"}
# A longer table is shown by its first and last rows.
_MOST_SHOWN = 120
_ENDS_SHOWN = 20


class Row(dict[str, Any]):
    """One row, by the names of its columns: `row["class"]` or `row.class_`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name.removesuffix("_")]
        except KeyError:
            raise AttributeError(f"the row has no {name!r}, but only {', '.join(self)}") from None


class Table:
    """Rows under a header. The first column, or `game` and `n`, says what each row is about.

    `table["grundy"]` is a column as a list, and `table[3]` a `Row`. A cell that is not known is
    None, and so is a number that does not apply, such as the period of an open game.
    """

    _styling = Styling()
    # Whether the game of the styling is a built-in one, whose period a picture can prove.
    _is_built_in = False

    def __init__(self, columns: Iterable[tuple[str, list[Any]]]) -> None:
        """Solvers make tables. In these lists, a cell that does not apply is the empty text."""
        self._cells = dict(columns)
        self.notes: list[str] = []
        """The sentences that go with it, such as the citations of `reproduce`."""
        self._lacks_rows = False
        # If `where` chose the rows, how many stand before the first that may be missing.
        self._sure_rows: int | None = None

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self._cells)

    @property
    def is_complete(self) -> bool:
        """Whether every cell is known, and no row is missing."""
        values = list(self._cells.values())[1:]
        return not self._lacks_rows and not any(None in cells for cells in values)

    def __len__(self) -> int:
        return len(next(iter(self._cells.values())))

    def __iter__(self) -> Iterator[Row]:
        rows = zip(*map(self._column, self._cells))
        return (Row(zip(self._cells, row)) for row in rows)

    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    @overload
    def __getitem__(self, key: int) -> Row: ...
    @overload
    def __getitem__(self, key: slice) -> Table: ...
    def __getitem__(self, key: str | int | slice) -> list[Any] | Row | Table:
        if isinstance(key, str):
            return self._column(key)
        if isinstance(key, slice):
            part = Table((name, cells[key]) for name, cells in self._cells.items())
            part._styling = self._styling._replace(layout=None, marked=self._styling.marked[key])
            part._is_built_in = self._is_built_in
            return part
        return next(iter(Table((name, [cells[key]]) for name, cells in self._cells.items())))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and [*self._cells.items()] == [*other._cells.items()]

    def select(self, *columns: str | Iterable[str]) -> Table:
        """The table of the columns that say what a row is about, and these."""
        names = self._keys()
        for given in columns:
            names += [given] if isinstance(given, str) else given
        table = copy.copy(self)
        table._cells = {name: self._cells[name] for name in map(self._name, names)}
        return table

    def mark(self, conditions: Where) -> Table:
        """The same with the rows marked that meet conditions such as "outcome=P" in its columns.

        They are bold in Markdown, LaTeX and Jupyter, and in colour in a picture.
        """
        table = copy.copy(self)
        mark, marked = _native.mark_table([*self._cells.items()], texts(conditions))
        table._styling = self._styling._replace(mark=mark, marked=marked)
        return table

    def grid(self, column: str | None = None, *, mark: Where = ()) -> Grid:
        """One column as a grid: heaps by game and size, and pairs, such as boards, by their two sizes.

        Of the default columns it shows `grundy`.
        """
        return self._laid_out("grid", column, mark)

    def wrap(self, length: int, column: str | None = None, *, mark: Where = ()) -> Grid:
        """One column of a game's heaps, in rows of this length."""
        return self._laid_out(str(length), column, mark)

    def plot(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        column: str | None = None,
        title: str | None = None,
        mark: Where = (),
    ) -> Picture:
        """Draws it as `nimtab plot` does, and writes that to a `path` that ends in .svg or .png."""
        table = self.mark(mark) if mark else self
        options = (column, title, self._styling.game if self._is_built_in else None)
        picture = Picture([*table._cells.items()], table._styling, options)
        if path is None:
            _ = picture.svg
        else:
            picture.write(path)
        return picture

    def to_numpy(self, column: str | None = None) -> NDArray[Any]:
        """One column as an array, in two dimensions if the table has a `grid` of games or of pairs.

        Its first cell is that of the least sizes. If any is blank or not known, it is a masked array.
        """
        table = self._with_one(column)
        if len(table._keys()) == 2 or table._has_pairs():
            return table.grid().to_numpy()
        if len(table.columns) != 2:
            raise ValueError(f"choose one column of {', '.join(table.columns[1:])}")
        return _array(table._cells[table.columns[1]])

    def write(self, path: str | os.PathLike[str], format: Format | None = None) -> None:
        """Writes it as the commands do. The file is replaced whole or not at all.

        The format is by default that of the extension (.csv, .tsv, .md, .tex, .json, .bfile,
        .terms), or else CSV. With .svg or .png it is a picture. An extension such as .xlsx is
        refused, and so is the file of a store. A b-file and terms hold the Grundy value, or else
        the outcome, and end before the first that is not known. With `where`, a(k) is the first
        column of the k-th row.
        """
        name = format or os.path.splitext(path)[1][1:].lower()
        if format is None and name in ("svg", "png"):
            self.plot(path)
        else:
            _native.save_table(self._lists(name), self._styling, path, format)
            self._warn_if_cut(name)

    def to_text(self, format: Format = "csv") -> str:
        """What `write` would write."""
        text = _native.render_table(self._lists(format), self._styling, format)
        self._warn_if_cut(format)
        return text

    def to_pandas(self) -> pandas.DataFrame:
        """A data frame. A column of numbers that has a gap is of the type Int64."""
        import pandas

        def series(cells: list[Any], kind: str) -> pandas.Series[Any]:
            return pandas.Series(cells, dtype=kind if None in cells else kind.lower())

        plain = self._plain().items()
        return pandas.DataFrame(
            {name: series(cells, kind) if kind else cells for name, (cells, kind) in plain}
        )

    def to_polars(self) -> polars.DataFrame:
        """A data frame, in which a cell that is not known is null."""
        import polars

        kinds = {"Int64": polars.Int64, "UInt64": polars.UInt64, "": polars.String}
        plain = self._plain().items()
        return polars.DataFrame(
            [polars.Series(name, cells, dtype=kinds[kind]) for name, (cells, kind) in plain]
        )

    def __repr__(self) -> str:
        rows = [self.columns, *([_text(cell) for cell in row] for _, row in self._shown())]
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([*lines, *self._note()])

    def _repr_html_(self) -> str:
        def cell(row: int | None, place: int, value: object) -> str:
            text = value._repr_html_() if isinstance(value, Power) else html.escape(_text(value))
            is_marked = row is not None and self._is_marked(row, place)
            return f"<td><b>{text}</b></td>" if is_marked else f"<td>{text}</td>"

        def cells(row: int | None, values: list[object]) -> str:
            return "".join(cell(row, place, value) for place, value in enumerate(values))

        header = "".join(f"<th>{html.escape(name)}</th>" for name in self._cells)
        rows = "".join(f"<tr>{cells(*row)}</tr>\n" for row in self._shown())
        note = "".join(f"<p>{line}</p>" for line in self._note())
        # These classes keep MathJax from reading a user's `$…$` as a formula.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">\n'
            f"<thead><tr>{header}</tr></thead>\n<tbody>\n{rows}</tbody>\n</table>{note}"
        )

    def _keys(self) -> list[str]:
        return self.columns[: 2 if self.columns[:2] == ["game", "n"] else 1]

    def _is_marked(self, row: int, place: int) -> bool:
        return self._styling.marked[row : row + 1] == [True] and place >= len(self._keys())

    def _with_one(self, column: str | None) -> Table:
        is_default = self.columns[len(self._keys()) :] == ["outcome", "grundy"]
        return self.select(column or "grundy") if column or is_default else self

    def _has_pairs(self) -> bool:
        """Whether its first position has two sizes."""
        first = [("position", self._cells.get("position", [""])[:1]), ("grundy", [0])]
        try:
            return bool(self) and bool(_native.lay_out(first, Styling()))
        except ValueError:
            return False

    def _laid_out(self, layout: str, column: str | None, mark: Where) -> Grid:
        source = copy.copy((self.mark(mark) if mark else self)._with_one(column))
        source._styling = source._styling._replace(layout=layout)
        return Grid(source)

    def _lists(self, format: str) -> list[tuple[str, list[Any]]]:
        is_listed = format in ("bfile", "terms") and len(self._keys()) == 1
        if self._sure_rows is None or not is_listed or self._styling.layout:
            return [*self._cells.items()]
        keys = next(iter(self._cells.values()))[: self._sure_rows]
        return [("k", list(range(1, len(keys) + 1))), ("n", keys)]

    def _name(self, name: str) -> str:
        if name.removesuffix("_") not in self._cells:
            raise KeyError(f"the table has no column {name!r}, but only {', '.join(self._cells)}")
        return name.removesuffix("_")

    def _column(self, name: str) -> list[Any]:
        name = self._name(name)
        cells = self._cells[name]
        if name in _NUMBERS and not name.endswith("grundy"):
            return [None if cell == "" else cell for cell in cells]
        return cells.copy()

    def _plain(self) -> Mapping[str, tuple[list[Any], str]]:
        """Each column as numbers with the name of their type, or as texts with an empty name."""

        def plain(name: str, is_key: bool) -> tuple[list[Any], str]:
            cells = self._column(name)
            if is_key and all(type(own) is not bool and isinstance(own, Integral) for own in cells):
                cells = list(map(int, cells))
            known = cells if is_key else [cell for cell in cells if cell is not None]
            if (known or name in _NUMBERS) and all(type(cell) is int for cell in known):
                least, most = min(known, default=0), max(known, default=0)
                if -(2**63) <= least and most < 2**63:
                    return cells, "Int64"
                if least >= 0 and most < 2**64:
                    return cells, "UInt64"
            return [None if own is None and not is_key else str(own) for own in cells], ""

        return {name: plain(name, place == 0) for place, name in enumerate(self._cells)}

    def _shown(self) -> Iterator[tuple[int | None, list[object]]]:
        count = len(self)
        ends = [*range(_ENDS_SHOWN), None, *range(count - _ENDS_SHOWN, count)]
        for row in range(count) if count <= _MOST_SHOWN else ends:
            cells = ["…" if row is None else column[row] for column in self._cells.values()]
            yield row, [str(cells[0]), *cells[1:]]

    def _note(self) -> list[str]:
        return [f"{len(self)} rows"] if len(self) > _MOST_SHOWN else []

    def _warn_if_cut(self, format: str) -> None:
        if format in ("bfile", "terms") and not self.is_complete:
            warn("the table has unknown cells, and a sequence ends before its first")


class Grid(Table):
    """One value in two dimensions. The first column is named for it, and has the labels of the rows.

    `grid["5"]` is the column with that label. A blank cell is the empty text.
    """

    def __init__(self, source: Table) -> None:
        """Tables make grids."""
        cells, marked = _native.lay_out([*source._cells.items()], source._styling)
        super().__init__(cells)
        self._source, self._marked = source, set(marked)
        self.notes, self._lacks_rows = source.notes, source._lacks_rows

    def select(self, *columns: str | Iterable[str]) -> Table:
        """The labels and these columns, as a plain table."""
        return self[:].select(*columns)

    def mark(self, conditions: Where) -> Grid:
        """The same with the cells marked that meet the conditions."""
        return Grid(self._source.mark(conditions))

    def plot(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        column: str | None = None,
        title: str | None = None,
        mark: Where = (),
    ) -> Picture:
        """Draws it as labelled squares, or if it is large as a heat map."""
        return self._source._with_one(column).plot(path, title=title, mark=mark)

    def to_numpy(self, column: str | None = None) -> NDArray[Any]:
        """Its cells without the labels. If any is blank or not known, it is a masked array."""
        self._source._with_one(column)
        columns = [*self._cells.values()][1:]
        cells = _array([cell for cells in columns for cell in cells])
        return cells.reshape(len(columns), len(self)).T

    def write(self, path: str | os.PathLike[str], format: Format | None = None) -> None:
        """As `Table.write`. A b-file and terms have the antidiagonals."""
        self._source.write(path, format)

    def to_text(self, format: Format = "csv") -> str:
        """What `write` would write."""
        return self._source.to_text(format)

    def _is_marked(self, row: int, place: int) -> bool:
        return (row, place) in self._marked

    def _laid_out(self, layout: str, column: str | None, mark: Where) -> Grid:
        return self._source._laid_out(layout, column, mark)

    def _column(self, name: str) -> list[Any]:
        return self._cells[self._name(name)].copy()


def texts(given: Where) -> list[str]:
    """A text is one, and not a list of its characters."""
    return [given] if isinstance(given, str) else list(given)


def _array(cells: list[Any]) -> NDArray[Any]:
    import numpy

    gaps = [cell is None or cell == "" for cell in cells]
    known = [cell for cell, is_gap in zip(cells, gaps) if not is_gap]
    if all(type(cell) is int for cell in known):
        values = numpy.array(known, dtype="int64" if max(known, default=0) < 2**63 else "uint64")
    else:
        values = numpy.array(list(map(str, known)))
    if len(known) == len(cells):
        return values
    array: Any = numpy.zeros(len(cells), dtype=values.dtype).view(numpy.ma.MaskedArray)
    array[~numpy.array(gaps)] = values
    array.mask = gaps
    return cast("NDArray[Any]", array)


def _text(cell: object) -> str:
    return "?" if cell is None else str(cell)
