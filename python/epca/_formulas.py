"""Python's numbers, as the library's formulas."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

Number: TypeAlias = int | float | Fraction | Decimal | np.integer[Any] | np.floating[Any]
Formula: TypeAlias = Number | str
State: TypeAlias = int | float | str


def spell(value: Formula) -> str:
    """A float means the decimal that it prints as, so 0.45 is 9/20, as it is for the command."""
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if not isinstance(value, str | Real | Decimal):
        raise TypeError(f"expected a number or a formula, not {value!r}")
    return str(value)


def as_list(values: Any) -> list[Formula]:
    is_one = isinstance(values, str) or not isinstance(values, Iterable)
    return [values] if is_one else list(values)


def spell_list(values: Any) -> str:
    """One value, or several with commas between."""
    return ",".join(map(spell, as_list(values)))
