"""Pictures of tables."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _native


class Styling(NamedTuple):
    """How a table is shown, besides its format."""

    layout: str | None = None
    # The game whose heaps the rows are, if they do not name it.
    game: str | None = None
    mark: str = ""
    # By row. It is never changed in place.
    marked: list[bool] = []  # noqa: RUF012


@dataclass(frozen=True)
class Picture:
    """What `Table.plot` has drawn. It shows itself in Jupyter."""

    _lists: list[tuple[str, list[Any]]] = field(repr=False)
    _styling: Styling = field(repr=False)
    _options: tuple[str | None, str | None, str | None] = field(repr=False)

    @functools.cached_property
    def svg(self) -> str:
        """It as SVG."""
        return _native.draw_table(self._lists, self._styling, self._options, False).decode()

    @functools.cached_property
    def png(self) -> bytes:
        """It as PNG."""
        return _native.draw_table(self._lists, self._styling, self._options, True)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes a file whose name ends in .svg or .png. It is replaced whole or not at all."""
        _native.save_picture(self._lists, self._styling, self._options, path)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        # The width stands in the header, and is twice that at which it is meant to be seen.
        return self.png, {"width": int.from_bytes(self.png[16:20], "big") // 2}

    def _repr_svg_(self) -> str:
        return self.svg
