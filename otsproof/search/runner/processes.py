"""Worker processes on this machine, and how they are started and ended."""

from __future__ import annotations

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from threading import Event, Lock, Thread
from typing import Any

from otsproof.search.runner.child import serve
from otsproof.search.runner.forks import Fork
from otsproof.search.runner.jobs import GRACE, READY, Deadline, Ending

_PROGRAM = "from otsproof.search.runner.child import main; main()"
_UNABLE = (OSError, RuntimeError, NotImplementedError)
"""What is raised where no process, or no thread, can be started."""
_STARTING: dict[int, Lock] = {}
"""By process: held while a worker starts, as a fork made then would keep its pipes open."""


class Worker:
    """One process, which leads a group, so that whatever it starts can be ended with it."""

    def __init__(self, shared: Mapping[int, object] | None) -> None:
        """A fork of this process that is sent the `shared` objects by id; or a new interpreter."""
        self.ready = self.ended = False
        self.scratch = tempfile.mkdtemp(prefix="otsproof-")
        self.process: Fork | subprocess.Popen[bytes]
        try:
            if shared is None:
                self.process = _new_interpreter(self.scratch)
            else:
                self.process = Fork(partial(serve, self.scratch, shared))
        except BaseException:
            os.rmdir(self.scratch)
            raise

    def run(self, payload: bytes, left: Callable[[], float]) -> Ending[Any]:
        """Run a job, and kill the process if that outlasts the seconds `left`."""
        done, overdue, started, results = Event(), Event(), False, list[Any]()

        def watch() -> None:
            while not done.wait(0.05):
                if left() < -GRACE:
                    overdue.set()
                    return self.kill()

        try:
            Thread(target=watch, daemon=True).start()
        except _UNABLE as error:
            return Ending(misplaced=str(error))
        requests, answers = self.process.stdin, self.process.stdout
        assert requests is not None and answers is not None
        try:
            self.ready = self.ready or answers.read(len(READY)) == READY
            if not self.ready:
                raise EOFError
            requests.write(pickle.dumps((Deadline(left()), payload)))
            requests.flush()
            while (answer := pickle.load(answers))[0] != "ended":
                started = True
                if answer[0] == "result":
                    results.append(answer[1])
            ending: Ending[Any] = answer[1]
            ending.results = results
            return ending
        except (EOFError, pickle.UnpicklingError, OSError, ValueError):  # the pipes are closed
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(GRACE)
            self.end()
            code = self.process.wait()
            if overdue.is_set():
                return Ending(results, late=started, stuck=started)
            if not self.ready and code >= 0:
                return Ending(misplaced=f"a new Python {fate(code)}")
            return Ending(results, died=fate(code))
        finally:
            done.set()

    def kill(self) -> None:
        if self.ended:  # its id may be another's by now
            return
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):  # none of the group is left
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()

    def end(self) -> None:
        self.kill()
        self.process.wait()
        self.ended = True
        for pipe in filter(None, [self.process.stdin, self.process.stdout]):
            with suppress(OSError):
                pipe.close()
        shutil.rmtree(self.scratch, ignore_errors=True)


def _new_interpreter(scratch: str) -> subprocess.Popen[bytes]:
    settings = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    if sys.dont_write_bytecode:
        settings["PYTHONDONTWRITEBYTECODE"] = "1"
    return subprocess.Popen(
        [sys.executable or "", "-P", "-u", "-c", _PROGRAM, scratch],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | settings,
        start_new_session=True,
    )


def fate(code: int) -> str:
    """What became of a process, from its return code."""
    if code >= 0:
        return f"exited with code {code}"
    name = next((s.name for s in signal.Signals if s == -code), f"signal {-code}")
    return f"was killed by {name}" + (", perhaps for lack of memory" if name == "SIGKILL" else "")


class Processes:
    """Workers, started when none is idle. Several threads may run jobs at once.

    A fork has the state of the thread that made it, so only the caller's thread may make one.
    """

    def __init__(self, shared: Mapping[int, object] | None = None) -> None:
        """With `shared`, the workers are forks, and have those objects."""
        self.shared = shared
        self.all, self.idle, self.closed = set[Worker](), list[Worker](), False

    def fill(self, count: int) -> None:
        """Start workers until there are so many. A job will report it if none can be started."""
        with suppress(*_UNABLE):
            while len(self.all) < count:
                self.idle.append(self._start())

    def run_if_idle(self, payload: bytes, deadline: Deadline, seconds: float) -> Ending[Any] | None:
        """Run a job on an idle worker; or give None, if there is none."""
        if self.closed or deadline.passed():
            return Ending()
        try:
            worker = self.idle.pop()
        except IndexError:
            return None
        return self._run_on(worker, payload, deadline, seconds, fresh=False)

    def run(self, payload: bytes, deadline: Deadline, seconds: float, fresh: bool) -> Ending[Any]:
        if self.closed or deadline.passed():
            return Ending()
        if not fresh and (ending := self.run_if_idle(payload, deadline, seconds)):
            return ending
        try:
            worker = self._start()
        except _UNABLE as error:
            return Ending(misplaced=str(error))
        return self._run_on(worker, payload, deadline, seconds, fresh)

    def _run_on(
        self, worker: Worker, payload: bytes, deadline: Deadline, seconds: float, fresh: bool
    ) -> Ending[Any]:
        own, ending = Deadline(seconds), None
        try:
            if self.closed:  # by another thread, meanwhile
                return Ending()
            return (ending := worker.run(payload, lambda: min(deadline.left(), own.left())))
        finally:
            if ending and not (fresh or ending.misplaced) and worker.process.poll() is None:
                self.idle.append(worker)
            else:
                worker.end()
                self.all.discard(worker)

    def _start(self) -> Worker:
        with _STARTING.setdefault(os.getpid(), Lock()):
            self.all.add(worker := Worker(self.shared))
        return worker

    def close(self) -> None:
        self.closed = True
        for worker in [*self.all]:
            worker.end()
