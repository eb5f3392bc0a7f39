"""The program of a worker process. It reads jobs from a pipe, until that is closed.

It says `READY` once. It answers each job with pickled pairs: ("started", None), then ("result", …)
any number of times, and then ("ended", an `Ending`).
"""

import io
import os
import pickle
import shutil
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Mapping
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO

import cloudpickle

from otsproof.search.runner.jobs import GRACE, READY, Deadline, Ending, OutOfTime
from otsproof.search.runner.packing import Unpickler

LONGEST = 10**6


def main() -> None:
    """Serve in a new interpreter, on standard input and output."""
    serve(sys.argv.pop(), {}, os.dup(0), os.dup(1))


def serve(scratch: str, shared: Mapping[int, object], incoming: int, outgoing: int) -> None:
    requests, answers = os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb")
    tempfile.tempdir = os.environ["TMPDIR"] = scratch
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever the work prints stays out of the results
    callers_streams = sys.stdout, sys.stderr  # noqa: F841 (if freed, they would be flushed twice)
    sys.stdout = sys.stderr = io.TextIOWrapper(
        io.FileIO(2, "w", closefd=False), "utf-8", "backslashreplace", write_through=True
    )
    jobs: SimpleQueue[tuple[Deadline, bytes]] = SimpleQueue()
    Thread(target=_listen, args=(requests, jobs.put, scratch), daemon=True).start()

    def write(message: bytes) -> None:
        try:
            answers.write(message)
            answers.flush()
        except OSError:
            _leave(scratch)

    def send(kind: str, value: object = None) -> None:
        write(cloudpickle.dumps((kind, value)))

    write(READY)
    while True:
        deadline, payload = jobs.get()
        # For work that lets no other thread run, in case the parent is gone by then.
        die_after(min(max(0, deadline.left()), LONGEST) + 5 * GRACE)
        ending = _run(Unpickler(payload, shared), deadline, send)
        die_after(0)
        send("ended", ending)


def die_after(seconds: float) -> None:
    """Have the system end this process by SIGALRM, whatever it is doing then. 0 cancels that."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _listen(requests: BinaryIO, take: Callable[[Any], None], scratch: str) -> None:
    """However the parent ends, that closes the pipe."""
    try:
        while True:
            take(pickle.load(requests))
    finally:
        _leave(scratch)


def _leave(scratch: str) -> None:
    """With the parent gone: remove the scratch folder, and end all that this process started."""
    shutil.rmtree(scratch, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def _run(job: Unpickler, deadline: Deadline, send: Callable[..., None]) -> Ending[Any]:
    try:
        work, arguments = job.load()
    except Exception as error:
        return Ending(misplaced=f"{type(error).__name__}: {error}")
    send("started")
    try:
        for result in work(*arguments, deadline):
            send("result", result)
    except OutOfTime:
        return Ending(late=True)
    except Exception as error:
        return Ending(error=_portable(error))
    return Ending()


def _portable(error: Exception) -> Exception:
    """The error with its traceback as a note; or a stand-in, if it cannot be sent."""
    story = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(cloudpickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(f"In a worker process:\n{story}")
    return error
