"""A workbench for combinatorial games on heaps: rules in, theorem out.

>>> import mexly
>>> mexly.Game("euclid").solve((8, 3)).winning_moves
['2 3']
"""

from . import _native
from ._common import InputError, LimitError, Limits, MexlyError, Sum
from ._function import FunctionGame
from ._game import Game, analyze_family, check
from ._misere import MisereValue
from ._picture import Picture
from ._results import OUTCOMES, Analysis, Answer, Ruling, Summary
from ._sweep import sweep
from ._value import Value, evaluate

__version__ = _native.version

__all__ = [
    "OUTCOMES",
    "Analysis",
    "Answer",
    "FunctionGame",
    "Game",
    "InputError",
    "LimitError",
    "Limits",
    "MexlyError",
    "MisereValue",
    "Picture",
    "Ruling",
    "Sum",
    "Summary",
    "Value",
    "analyze_family",
    "check",
    "evaluate",
    "sweep",
]
