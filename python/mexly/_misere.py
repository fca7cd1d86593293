"""Impartial games in misere play, in the notation of `mexly eval --misere`."""

from typing import Any, SupportsIndex

from . import _native
from ._common import DEFAULT_LIMITS, InputError, decimal, integer


class MisereValue:
    """A misere canonical form: `MisereValue("*2_#")`, `MisereValue("{*2, 0}")`, `MisereValue("kayles(5)")`."""

    __slots__ = ("_text",)
    _text: str

    def __init__(self, game: str) -> None:
        self._text, kind = _native.calculate(game, [], "misere", False, DEFAULT_LIMITS)
        if kind != "misere" and self._text != "0":
            raise InputError(f"{game!r} is not a misere game")

    @classmethod
    def _printed(cls, text: str) -> "MisereValue":
        value = cls.__new__(cls)
        value._text = text
        return value

    def _ask(self, function: str, latex: bool = False) -> str:
        return _native.calculate(f"{function}({self._text})", [], "misere", latex, DEFAULT_LIMITS)[0]

    def __add__(self, other: "MisereValue") -> "MisereValue":
        return MisereValue(f"{self._text} + {other._text}") if isinstance(other, MisereValue) else NotImplemented

    def __mul__(self, copies: SupportsIndex) -> "MisereValue":
        if not isinstance(copies, SupportsIndex):
            return NotImplemented
        return MisereValue(f"times({decimal(copies)}, {self._text})")

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        # Equal forms print alike.
        return self._text == other._text if isinstance(other, MisereValue) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        return MisereValue, (self._text,)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"MisereValue({self._text!r})"

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def latex(self) -> str:
        """For math mode."""
        return self._ask("canonical", latex=True)

    def outcome(self) -> str:
        return self._ask("outcome")

    def genus(self) -> str:
        return self._ask("genus")

    def birthday(self) -> int:
        return integer(self._ask("birthday"))
