"""Errors, limits, and numbers as text."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsIndex


class MexlyError(Exception):
    """Anything that mexly refuses or cannot finish."""


class InputError(MexlyError, ValueError):
    """Bad rules, a bad position or a bad expression. The message names the cause and the place."""


class LimitError(MexlyError):
    """A limit of time, memory or size was reached."""


@dataclass(frozen=True)
class Limits:
    """Seconds, bytes and threads for one call. With `time`, searches for a proof may use all of it."""

    time: float | None = None
    memory: int | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.time is not None and not self.time > 0:
            raise InputError("time must be a positive number of seconds")
        if self.memory is not None and not 0 < operator.index(self.memory) < 2**64:
            raise InputError("memory must be a positive number of bytes")
        if self.threads is not None and not 0 < operator.index(self.threads) <= 1024:
            raise InputError("threads must be from 1 to 1024")


DEFAULT_LIMITS = Limits()


@dataclass(frozen=True, init=False)
class Sum:
    """Independent positions, played side by side."""

    parts: tuple[Any, ...]

    def __init__(self, *parts: Any) -> None:
        if not parts:
            raise InputError("a sum needs at least one position")
        flat = (inner for part in parts for inner in (part.parts if isinstance(part, Sum) else [part]))
        object.__setattr__(self, "parts", tuple(flat))


Setting = str | SupportsIndex | Fraction | Iterable[SupportsIndex]


# Python's own conversions refuse more than 4300 digits. Those of Decimal are exact at any length.
def decimal(number: SupportsIndex) -> str:
    return str(Decimal(operator.index(number)))


def integer(text: str) -> int:
    return int(text) if len(text) < 600 else int(Decimal(text))


def optional_integer(text: str | None) -> int | None:
    return None if text is None else integer(text)


def fraction(text: str) -> Fraction:
    return Fraction(*map(integer, text.split("/")))


def number_text(number: SupportsIndex | Fraction) -> str:
    if isinstance(number, Fraction):
        return decimal(number.numerator) + ("" if number.denominator == 1 else f"/{decimal(number.denominator)}")
    return decimal(number)


def setting_text(value: Setting) -> str:
    """A number, a set or a range as the command line writes it. Text is passed on as it is."""
    if isinstance(value, str):
        return value
    if isinstance(value, range) and value.step == 1:
        return f"{decimal(value.start)}..{decimal(value.stop - 1)}"
    if isinstance(value, Iterable):
        return "{" + ", ".join(map(decimal, value)) + "}"
    return number_text(value)


def position_text(position: Any) -> str:
    if isinstance(position, str):
        return position
    if isinstance(position, Sum):
        return " + ".join(map(position_text, position.parts))
    return " ".join(map(decimal, position)) if isinstance(position, Iterable) else decimal(position)


def analysis_request(
    claim: str | None,
    value: str | None,
    where: str | None,
    about: str | None,
    grundy: SupportsIndex | None,
    heaps: SupportsIndex | None,
    sums: bool = False,
    to: SupportsIndex | None = None,
) -> dict[str, Any]:
    if about not in (None, "values", "outcomes"):
        raise InputError('about must be "values" or "outcomes"')
    asked = {"losing": claim, "value": value, "where": where, "grundy": _count("grundy", grundy)}
    has_claim = any(part is not None for part in asked.values())
    scope = {"heaps": _count("heaps", heaps), "sums": bool(sums), "to": _count("to", to)}
    return {"claim": asked if has_claim else None, "about": about, **scope}


def _count(keyword: str, number: SupportsIndex | None) -> int | None:
    if number is not None and not 0 <= operator.index(number) < 2**64:
        raise InputError(f"{keyword}= must be from 0 to 2^64 - 1")
    return None if number is None else operator.index(number)
