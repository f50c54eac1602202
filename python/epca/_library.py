"""The shared library, and the passage of texts and statuses to and from it."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, cast

import numpy as np

from epca._ffi import ffi
from epca.errors import Error, InputError, MachineError, NoAnswerError

__all__ = ["Arena", "call", "dtype_of", "exception", "ffi", "lib", "take_text", "text"]

try:
    lib: Any = ffi.dlopen(str(Path(__file__).with_name("libepca.so")))
except OSError as error:
    raise ImportError(
        "epca needs GMP, MPFR and libyaml. On Debian or Ubuntu, install libgmp10, libmpfr6 and "
        f"libyaml-0-2. The loader said: {error}"
    ) from error


def text(pointer: Any) -> str:
    """Empty for NULL. A message may be cut inside a character."""
    return str(ffi.string(pointer), errors="replace") if pointer != ffi.NULL else ""


def take_text(pointer: Any) -> str:
    if pointer == ffi.NULL:
        raise MachineError("out of memory")
    return text(ffi.gc(pointer, lib.free))


def dtype_of(structure: str, **members: Any) -> np.dtype[np.void]:
    """Lets NumPy read these members of an array of structures."""
    offsets = [ffi.offsetof(structure, name) for name in members]
    layout = {"names": list(members), "formats": list(members.values()), "offsets": offsets}
    described: Any = layout | {"itemsize": ffi.sizeof(structure)}
    return cast("np.dtype[np.void]", np.dtype(described))


def exception(status: int, message: str) -> Error:
    kinds = {kind.status: kind for kind in (InputError, NoAnswerError)}
    return kinds.get(status, MachineError)(message)


def call(function: Callable[..., int], *arguments: Any) -> None:
    """Supplies the last argument, and raises what it explains. The GIL is released meanwhile."""
    error = ffi.new("epca_error *")
    if status := function(*arguments, error):
        raise exception(status, text(error.message))


class Arena:
    """Keeps alive the memory that C structures point to."""

    def __init__(self) -> None:
        self._kept: list[Any] = []

    def keep(self, value: Any) -> Any:
        self._kept.append(value)
        return value

    def new(self, kind: str, initial: Any = None) -> Any:
        try:
            return self.keep(ffi.new(kind, initial))
        except OverflowError as error:
            raise InputError(f"a number is negative or too large: {error}") from None

    def text(self, value: str | os.PathLike[str] | None) -> Any:
        if value is None:
            return ffi.NULL
        encoded = os.fsencode(value)
        if b"\0" in encoded:
            raise InputError(f"{value!r} holds a null character")
        return self.new("char[]", encoded)

    def texts(self, values: Iterable[str]) -> Any:
        return self.new("char *[]", [self.text(value) for value in values])
