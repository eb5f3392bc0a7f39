"""Forked processes, which have the very code and state of this one."""

import faulthandler
import os
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from threading import Lock

from otsproof.search.runner.jobs import Deadline

CAN_FORK = sys.platform == "linux"
"""Windows has no fork, and the system libraries of macOS do not survive one."""


class Fork:
    """A fork that runs `program(requests, answers)` on two pipes, with the interface of `Popen`."""

    def __init__(self, program: Callable[[int, int], None]) -> None:
        self.returncode: int | None = None
        self._reaping = Lock()
        (requests, to_child), (from_child, answers) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb")
        try:
            self.pid = os.fork()
            if self.pid == 0:
                self._as_child(program, requests, answers)
        finally:
            os.close(requests)
            os.close(answers)

    def _as_child(self, program: Callable[[int, int], None], requests: int, answers: int) -> None:
        """Never returns, so that the caller's program does not run on in two processes."""
        try:
            os.setsid()
            self.stdin.close()
            self.stdout.close()
            faulthandler.disable()  # the runner reports a crash
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            _leave_thread_pools()
            program(requests, answers)
        except SystemExit as leaving:
            os._exit(leaving.code if isinstance(leaving.code, int) else 1)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def poll(self) -> int | None:
        with self._reaping:
            if self.returncode is None:
                try:
                    pid, status = os.waitpid(self.pid, os.WNOHANG)
                except ChildProcessError:  # the caller ignores SIGCHLD, so the status is lost
                    pid, status = self.pid, 0
                if pid:
                    self.returncode = os.waitstatus_to_exitcode(status)
            return self.returncode

    def wait(self, timeout: float = float("inf")) -> int:
        deadline = Deadline(timeout)
        while (code := self.poll()) is None:
            if deadline.passed():
                raise subprocess.TimeoutExpired("fork", timeout)
            time.sleep(0.001)
        return code

    def kill(self) -> None:
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)


def _leave_thread_pools() -> None:
    """A fork has none of the caller's threads, and OpenMP or joblib would wait for them forever."""
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, user_api="openmp")
    if "joblib" in sys.modules:
        sys.modules["joblib"].parallel_config(backend="sequential")
