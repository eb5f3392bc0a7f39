"""Standard output and error, wrapped so that a failure to write never stops a command's work."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast


class Forgiving:
    """A stream that keeps its first failure, and from then on writes nowhere."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._trying():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._trying():
            self._stream.flush()

    @contextmanager
    def _trying(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = self.failure or error
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())  # Python flushes again at exit


@contextmanager
def forgiving_streams() -> Iterator[Forgiving]:
    """Make both streams forgiving and UTF-8 within the block, and yield standard output."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed, and no other file may take its number
            setattr(sys, name, os.fdopen(fd := os.open(os.devnull, os.O_RDWR), "w"))
            os.set_inheritable(fd, True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    out, err = Forgiving(sys.stdout), Forgiving(sys.stderr)
    with redirect_stdout(cast(TextIO, out)), redirect_stderr(cast(TextIO, err)):
        try:
            yield out
        finally:
            out.flush()
            err.flush()


@contextmanager
def prints_aside() -> Iterator[None]:
    """Send all that is printed within the block, even by C libraries, to standard error."""
    sys.stdout.flush()
    results = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(results, 1)
        os.close(results)
