"""The arguments of a solver's calls: their checks, and their form for the compiled module."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from ._native import Position, Sum
from .errors import LimitError
from .results import PositionLike
from .tables import Where, texts

Columns = str | Iterable[str]
File = str | os.PathLike[str]
Wrap = int | Literal["period"] | None

NORMAL = ("outcome", "grundy")


class Request(NamedTuple):
    """Which rows of a table are wanted, and how they are shown."""

    where: list[str]
    first: bool
    mark: list[str]
    layout: str | None

    def columns(self, given: Columns) -> tuple[str, ...]:
        """A layout shows the Grundy value, unless another column is chosen."""
        return column_names(given, ("grundy",) if self.layout else NORMAL)


def request(
    where: Where, first: bool = False, mark: Where = (), grid: bool = False, wrap: Wrap = None
) -> Request:
    if grid and wrap is not None:
        raise ValueError("give grid or wrap, and not both")
    wrapped = wrap if wrap is None or wrap == "period" else str(count("wrap", wrap))
    return Request(texts(where), first, texts(mark), "grid" if grid else wrapped)


def read(file: File) -> str:
    return Path(file).read_text(encoding="utf-8-sig")


def bounds(min: int, max: int) -> tuple[int, int]:
    min, max = count("min", min), count("max", max)
    if min > max:
        raise ValueError(f"min {min} is above max {max}")
    return min, max


def is_misere(play: str) -> bool:
    if play not in ("normal", "misere", "misère"):
        raise ValueError(f"play is 'normal' or 'misere', not {play!r}")
    return play != "normal"


def column_names(columns: Columns, default: tuple[str, ...] = NORMAL) -> tuple[str, ...]:
    try:
        names = iter(columns.split(",") if isinstance(columns, str) else columns)
    except TypeError:
        raise TypeError(f"columns are names such as ['grundy'], not {columns!r}") from None
    return tuple(names) or default


def position_list(positions: Iterable[PositionLike]) -> list[PositionLike]:
    """A text is one position, and not a list of its characters."""
    return [positions] if isinstance(positions, (str, Position, Sum)) else list(positions)


def game_text(game: str) -> str:
    """A float would lose the zeros at the end of a code, and might gain digits."""
    if not isinstance(game, str):
        raise TypeError(f"a game is a text such as '0.77' or 'kayles', not {game!r}")
    return game


def game_list(
    games: str | Iterable[str], file: File | None = None
) -> tuple[list[str], str | None, bool]:
    """The patterns, the text of the file, and whether the games were given as a list."""
    text = None if file is None else read(file)
    if isinstance(games, str) or not isinstance(games, Iterable):
        return [game_text(games)], text, False
    return [game_text(game) for game in games], text, True


def one_game(game: str, plural: str) -> str:
    if "?" in game_text(game) or "within" in game.lower():
        raise ValueError(f"{game!r} stands for several games: call {plural}")
    return game


def count(name: str, number: int) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {number!r}")
    number = operator.index(number)
    if not 0 <= number < 2**64:
        raise LimitError(f"{name} must be from 0 to {2**64 - 1}, not {number}")
    return number


def byte_count(size: int | str) -> int:
    """G is 2^30, as it is to `--memory-limit`."""
    if not isinstance(size, str):
        number = count("memory_limit", size)
    elif found := re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([KMGT]?)(?:I?B)?\s*", size.upper()):
        number = count(
            "memory_limit", int(float(found[1]) * 1024 ** "_KMGT".index(found[2] or "_"))
        )
    else:
        raise ValueError(f"memory_limit is a size such as '500M' or '4G', not {size!r}")
    # No solver works in so few bytes, so such a number is meant in some other unit.
    if number < 2**20 and not str(size).strip()[-1].isalpha():
        raise ValueError(f"memory_limit {size!r} would be bytes: write '{size}M' or '{size}G'")
    return number
