"""What a call can raise or warn of. The messages are the library's."""

import inspect
import warnings
from pathlib import Path
from typing import Any


class Error(Exception):
    """The base of epca's exceptions. `status` is the command's exit code."""

    status = 1


class MachineError(Error, OSError):
    """The machine failed: memory, threads or disk."""


class InputError(Error, ValueError):
    """A mistake in the input, or a job past a stated limit."""

    status = 2


class NoAnswerError(Error):
    """No coalescence within the limits, or no unique invariant measure.

    After `estimate`, `result` is a table of the bounds that the delivered samples still give.
    """

    status = 3
    result: Any = None


class AbsorbingWarning(UserWarning):
    """Every sample is one configuration that the PCA can never leave."""


class FailedPointWarning(UserWarning):
    """Some points of a sweep have no result; their rows hold the `status` and the `message`."""


def warn(message: str, kind: type[Warning]) -> None:
    """Blames the first caller outside the package."""
    frame, level = inspect.currentframe(), 1
    while frame and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, kind, stacklevel=level)
