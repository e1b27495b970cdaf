"""Exact values of impartial games: Nim, octal games, Sprouts and your own.

>>> import nimtab
>>> nimtab.solve("*2+S2+T5", columns=["nim_values", "class"]).class_
'wild'

A `Solver` has every call. `solve`, `table`, `sequence` and `cancel` use one that they share.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._native import Position, Ruleset, Sum, __version__
from .arguments import Columns
from .errors import (
    CycleError,
    Error,
    IncompleteWarning,
    LimitError,
    MemoryLimitError,
    ParseError,
    RulesetError,
    Stopped,
    StoreError,
)
from .pictures import Picture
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
from .solver import Solver
from .tables import Grid, Row, Table, Where
from .values import Genus, NimValues, ShortGenus, Values

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

__all__ = [
    "CensusSummary",
    "CertificateCheck",
    "Comparison",
    "CycleError",
    "Error",
    "Explanation",
    "Fault",
    "Genus",
    "Grid",
    "IncompleteWarning",
    "LimitError",
    "MemoryLimitError",
    "NimValues",
    "ParseError",
    "Period",
    "Picture",
    "Position",
    "Proof",
    "Quotient",
    "Row",
    "Ruleset",
    "RulesetError",
    "ShortGenus",
    "Solver",
    "Stopped",
    "StoreError",
    "Sum",
    "Table",
    "Values",
    "__version__",
    "cancel",
    "sequence",
    "solve",
    "table",
]


# By process: a fork has none of its parent's threads, and so needs a solver of its own.
_solvers: dict[int, Solver] = {}


def _shared() -> Solver:
    return _solvers.get(os.getpid()) or _solvers.setdefault(os.getpid(), Solver())


def cancel() -> None:
    """As `Solver.cancel`, for the calls of `solve`, `table` and `sequence`."""
    _shared().cancel()


def solve(
    position: PositionLike, columns: Columns = (), *, time_limit: float | None = None
) -> Values:
    """As `Solver.solve`."""
    return _shared().solve(position, columns, time_limit=time_limit)


def table(
    positions: Iterable[PositionLike],
    columns: Columns = (),
    *,
    where: Where = (),
    time_limit: float | None = None,
) -> Table:
    """As `Solver.table`."""
    return _shared().table(positions, columns, where=where, time_limit=time_limit)


def sequence(
    game: str | Ruleset[int], max: int, *, time_limit: float | None = None
) -> NDArray[numpy.int64]:
    """As `Solver.sequence`."""
    return _shared().sequence(game, max, time_limit=time_limit)
