"""Drawings."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from . import _native
from ._common import InputError


@dataclass(frozen=True)
class Picture:
    """A drawing, which Jupyter shows."""

    svg: str = field(repr=False)
    png: bytes = field(repr=False)
    # So that saving never replaces the rules.
    _game: str = field(default="", repr=False, compare=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As PNG or SVG, by the file's name."""
        contents = {".png": self.png, ".svg": self.svg.encode()}.get(Path(path).suffix.lower())
        if contents is None:
            raise InputError("a picture's name must end in .png or .svg")
        _native.save_picture(path, contents, self._game)

    def _repr_png_(self) -> bytes:
        return self.png

    def _repr_svg_(self) -> str:
        return self.svg
