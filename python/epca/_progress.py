"""Shows a job's progress, and carries Ctrl-C out of the library."""

import sys
from collections.abc import Callable
from typing import Any

from epca._library import call, ffi, lib, text

LINE_WIDTH = 79


class Watch:
    """The library calls back ten times a second, which is when Python runs its signal handlers."""

    def __init__(self, shown: bool | None) -> None:
        self._shown = shown
        self._erase: Callable[[], object] | None = None
        self._display: Any = None
        self._raised: list[BaseException] = []

    def callback(self, kind: str, function: Callable[..., Any], failure: int = 0) -> Any:
        """An exception cannot cross C, so it stops the job and waits for `run`."""
        raised = self._raised
        return ffi.callback(kind, function, failure, lambda _, error, __: raised.append(error))

    def report(self, progress: Any, _context: Any) -> bool:
        line = ffi.new("char[]", LINE_WIDTH + 1)
        if self._is_shown() and lib.epca_progress_line(progress, line, len(line)):
            self._draw(text(line))
        return not self._raised

    def run(self, function: Callable[..., int], *arguments: Any) -> None:
        try:
            call(function, *arguments)
        finally:
            if self._erase:
                self._erase()
                self._erase = None
            if self._raised:
                raise self._raised[0] from None

    def _is_shown(self) -> bool:
        if self._shown is None:
            self._shown = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        return self._shown

    def _draw(self, line: str) -> None:
        if "ipykernel" in sys.modules:
            self._display = self._display or sys.modules["IPython.display"].DisplayHandle()
            show = self._display.update if self._erase else self._display.display
            show({"text/plain": line}, raw=True)
            self._erase = lambda: self._display.update({"text/plain": ""}, raw=True)
        else:
            print(f"\r{line:{LINE_WIDTH}}\r", end="", file=sys.stderr, flush=True)
            self._erase = lambda: print(" " * LINE_WIDTH, end="\r", file=sys.stderr, flush=True)
