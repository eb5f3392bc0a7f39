"""A command that runs a user's code, in a process that is watched.

That code can end its process, with any exit code, and leave no chance to say so. So the program
forks: the child runs the command, and the parent reports it if the child does not finish.
"""

import mmap
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Thread

from otsproof.model.errors import InputError, LimitError

LOADING_SECONDS = 30
"""The time limit for running a learner's file, unless a search has its own."""
LEAST_LOADING_SECONDS = 10
"""A file that imports large libraries needs this much, however short the search."""
_NOTE_BYTES = 4096
_FINISHED = b"finished"
_note: mmap.mmap | None = None
"""Memory that the child shares with its parent: `_FINISHED`, or what to say if it ends now."""


def supervised(command: Callable[[], int], learners: list[str]) -> int:
    """The command's exit code. Only the child returns; the parent ends as the child did."""
    global _note
    if sys.platform == "win32":  # it has no fork
        return command()
    note, (orphaned, parent_lives) = mmap.mmap(-1, _NOTE_BYTES), os.pipe()
    try:
        child = os.fork()
    except OSError:
        return command()
    if child:
        os._exit(_watch(child, note, learners))
    _note = note
    os.close(parent_lives)
    signal.signal(signal.SIGUSR1, signal.getsignal(signal.SIGINT))
    signal.signal(signal.SIGINT, lambda *_: None)  # else Ctrl-C would come twice
    with suppress(RuntimeError):  # no thread can be started
        Thread(target=_end_with_parent, args=(orphaned,), daemon=True).start()
    try:
        return command()
    finally:
        _write(_FINISHED)


def _end_with_parent(orphaned: int) -> None:
    os.read(orphaned, 1)
    os.kill(os.getpid(), signal.SIGKILL)


def _write(text: bytes) -> None:
    if _note is not None:
        _note[:] = text[:_NOTE_BYTES].ljust(_NOTE_BYTES, b"\0")


def _watch(child: int, note: mmap.mmap, learners: list[str]) -> int:
    """Pass signals on to the child, and give its exit code; or raise, if it did not finish."""
    received = set[int]()

    def forward(number: int, _: object) -> None:
        received.add(number)
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGUSR1 if number == signal.SIGINT else number)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, forward)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    said = note[:].rstrip(b"\0")
    if -code in received:
        signal.signal(-code, signal.SIG_DFL)
        signal.raise_signal(-code)
    if said == _FINISHED and code >= 0:
        return code
    if said and code == -signal.SIGALRM:
        raise LimitError(said.decode(errors="replace"))
    from otsproof.search.runner.processes import fate

    raise InputError(
        f"the command did not finish: its process {fate(code)}, "
        f"with the learner {' or '.join(learners)}"
    )


@contextmanager
def loading(learner: str, options: Namespace) -> Iterator[None]:
    """In a watched process, end the command if the block, which runs a file, takes too long."""
    if _note is None or vars(options).get("force"):
        yield
        return
    from otsproof.search.runner.processes import LONGEST, die_after

    seconds = float(LOADING_SECONDS)
    with suppress(TypeError, ValueError):  # a search reports a wrong --seconds itself
        seconds = min(max(LEAST_LOADING_SECONDS, float(vars(options).get("seconds", ""))), LONGEST)
    way = "allow more --seconds" if options.command == "search" else "use --force"
    message = (
        f"--learner {learner}: its file was still running after {seconds:g} s. Put work that "
        f'the learner does not need under `if __name__ == "__main__":`, or {way}'
    )
    _write(message.encode(errors="replace"))
    die_after(seconds)
    try:
        yield
    finally:
        die_after(0)
        _write(b"")
