"""Writes an array or a function as a model file, with exact probabilities."""

import itertools
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Rational
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from epca._formulas import State, as_list, spell, spell_list
from epca._library import lib
from epca.errors import InputError

Neighbors: TypeAlias = Sequence[int] | Sequence[Sequence[int]] | npt.NDArray[np.integer[Any]]
ROUNDINGS = 64  # how far a row may be from summing to 1, in units of the last place


def exact_row(row: Sequence[Any], subject: str) -> list[str]:
    """The greatest entry takes up the rounding, so zeros stay zero and tiny ones stay whole."""
    if not all(map(math.isfinite, row)):
        raise InputError(f"the probabilities {subject} are not all finite")
    kinds = {type(p) if isinstance(p, np.floating) else float for p in row if not _is_exact(p)}
    slack = Fraction(ROUNDINGS * max((float(np.finfo(kind).eps) for kind in kinds), default=0))
    exact = [Fraction(spell(p)) for p in row]
    exact = [Fraction() if -slack <= p < 0 else p for p in exact]
    excess = sum(exact, Fraction(-1))
    if abs(excess) > slack or min(exact) < 0:
        raise InputError(
            f"the probabilities {subject} must be at least 0 and sum to 1, but they are "
            + ", ".join(map(spell, row))
        )
    exact[exact.index(max(exact))] -= excess
    return list(map(str, exact))


def spell_law(law: Any) -> str:
    """A state or a text stays as it is."""
    entries = as_list(law)
    if len(entries) == 1 or any(isinstance(entry, str) for entry in entries):
        return spell_list(entries)
    return ",".join(exact_row(entries, "of a law"))


def _is_exact(value: Any) -> bool:
    return isinstance(value, Rational | np.bool_)


def _words(states: Sequence[State], neighbors: Neighbors) -> list[tuple[State, ...]]:
    if isinstance(neighbors, str):
        raise TypeError("list the offsets of the neighbours, such as [(0, 1), (1, 0)]")
    if len(states) ** (len(neighbors) + 1) > lib.EPCA_MAX_TABLE_ENTRIES:
        raise InputError(
            f"a table of {len(states)}^{len(neighbors) + 1} entries is past the limit of "
            f"{lib.EPCA_MAX_TABLE_ENTRIES}; a model file can count the neighbours instead"
        )
    return list(itertools.product(states, repeat=len(neighbors)))


def _write(states: Sequence[State], neighbors: Neighbors, rows: Iterable[Any]) -> bytes:
    """JSON is YAML."""
    if any(len(spell(state).split()) != 1 for state in states):
        raise InputError("in a table, the name of a state must be one word")
    words = _words(states, neighbors)
    table = {
        " ".join(map(spell, w)): exact_row(r, f"after {w}")
        for w, r in zip(words, rows, strict=True)
    }
    head = {"states": list(map(spell, states)), "neighbors": np.asarray(neighbors).tolist()}
    return json.dumps(head | {"table": table}, ensure_ascii=False).replace("], ", "],\n ").encode()


def _with_complement(chance: Any) -> list[Any]:
    if not math.isfinite(chance):
        return [chance, chance]
    return [1 - Fraction(spell(chance)) if 0 <= chance <= 1 else 1 - chance, chance]


def from_array(table: npt.ArrayLike, neighbors: Neighbors, states: Sequence[State] | None) -> bytes:
    array, degree = np.asarray(table), len(neighbors)
    is_binary = array.shape in ((2,) * degree, (2**degree,))
    count = 2 if is_binary or array.ndim == 0 else array.shape[-1]
    if not is_binary and array.shape not in ((count,) * (degree + 1), (count**degree, count)):
        raise InputError(
            f"with {degree} neighbours and A states, the table needs {degree + 1} axes of length "
            f"A, or the shape (A^{degree}, A); not {array.shape}"
        )
    if states is not None and len(states) != count:
        raise InputError(f"the table is for {count} states, not {len(states)}")
    rows = map(_with_complement, array.ravel()) if is_binary else array.reshape(-1, count)
    return _write(range(count) if states is None else states, neighbors, rows)


def _law(answer: Any, states: list[State], word: tuple[State, ...]) -> Sequence[Any]:
    if isinstance(answer, Mapping):
        if answer.keys() <= set(states):
            return [answer.get(state, 0) for state in states]
    elif np.ndim(answer) == 1:
        if len(answer) == len(states):
            return list(answer)
    elif answer in states:
        return [int(state == answer) for state in states]
    elif states in ([0, 1], [-1, 1]) and isinstance(answer, float | np.floating | Fraction):
        return _with_complement(answer)
    raise InputError(
        f"after {word} the function gave {answer!r}, which is neither a state nor a law on {states}"
    )


def from_function(rule: Callable[..., Any], neighbors: Neighbors, states: Sequence[State]) -> bytes:
    laws = (_law(rule(*word), list(states), word) for word in _words(states, neighbors))
    return _write(states, neighbors, laws)
