"""The values of a position. `str()` of each is its cell in a table."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from ._native import Position

Outcome = Literal["P", "N"]
Class = Literal["firm", "fickle", "wild"]
Phylum = Literal["firm", "fickle", "restive", "restless", "wild"]


class Power(str):
    """A text such as `4^1`, in which what follows `^` is a superscript."""

    __slots__ = ()

    @property
    def grundy(self) -> int:
        """The Grundy value in normal play."""
        return int(self.partition("^")[0])

    def _repr_html_(self) -> str:
        base, _, exponent = self.partition("^")
        return f"{base}<sup>{exponent}</sup>" if exponent else base


class NimValues(Power):
    """Both Grundy values, such as `4^1`."""

    __slots__ = ()

    @property
    def misere_grundy(self) -> int:
        """The Grundy value in misère play."""
        return int(self.partition("^")[2])


class Genus(Power):
    """The Grundy value, and the misère Grundy values beside 0, 1, 2, … copies of *2: `4^146`."""

    __slots__ = ()

    @property
    def exponents(self) -> tuple[int, ...]:
        """Those that are written. The last two alternate for ever."""
        found = re.findall(r"\((\d+)\)|(\d)", self.partition("^")[2])
        return tuple(int(long or short) for long, short in found)

    def exponent(self, twos: int) -> int:
        """The misère Grundy value of the game plus so many copies of *2."""
        if twos < 0:
            raise ValueError(f"twos must be 0 or more, not {twos}")
        written = self.exponents
        return written[twos] if twos < len(written) else written[(twos - len(written)) % 2 - 2]


class ShortGenus(Power):
    """The genus in the shorthand of Winning Ways: `3` for a nim heap, `1^1` if tame or restive."""

    __slots__ = ()


class Values(NamedTuple):
    """What is known of one position. A value is None where it is not known.

    One that was not asked for may be known all the same. A winning move is the option that it
    leads to, or the empty text if no move wins.
    """

    outcome: Outcome | None
    grundy: int | None
    misere_outcome: Outcome | None
    misere_grundy: int | None
    nim_values: NimValues | None
    class_: Class | None
    genus: Genus | None
    winning_move: Position | Literal[""] | None
    misere_winning_move: Position | Literal[""] | None
    phylum: Phylum | None
    short_genus: ShortGenus | None

    def __repr__(self) -> str:
        known = (f"{name}={own!r}" for name, own in self._asdict().items() if own is not None)
        return f"Values({', '.join(known)})"
