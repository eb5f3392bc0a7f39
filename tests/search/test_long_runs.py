"""Searches on several processes and on a cluster, time limits, and Ctrl-C."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from otsproof import Conjecture, InputError, falsify
from otsproof.search.runner import Deadline, Job, Runner

TRUE = {"inputs": "2..3", "prior": "any", "m": "0..1", "claim": "gibbs(m + 1) <= gibbs(m)"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "claim",
    [
        pytest.param("bayes(m + 1) <= bayes(m)", id="z3 decides"),
        pytest.param(TRUE["claim"], id="z3 uses up its steps", marks=pytest.mark.slow),
    ],
)
def test_the_same_seed_and_budget_give_the_same_answer_on_any_runner(monkeypatch, claim):
    """z3 is asked about the smallest shape alone, so the other methods must go on."""
    monkeypatch.setattr("otsproof.search.solver.can_express", lambda _, shape: shape == (2, 2, 0))
    conjecture = Conjecture(**TRUE | {"claim": claim})
    alone = falsify(conjecture, cases=4000, seed=5).to_dict()
    assert alone["verdict"] == "tested"
    assert ("decided by z3" in alone["scope"]) == claim.startswith("bayes")
    assert falsify(conjecture, cases=4000, seed=5, jobs=2).to_dict() == alone


@pytest.mark.slow
def test_a_killed_worker_leaves_no_part_of_the_scope_out(tmp_path):
    marker, main, armed = tmp_path / "killed", os.getpid(), False

    def claim(problem):
        """On its first case on the cluster, and only then, it kills the dask worker."""
        if armed and os.getppid() != main and not marker.exists():
            marker.touch()
            os.kill(os.getppid(), signal.SIGKILL)
        return True

    conjecture = Conjecture(inputs="2..3", prior="any", claim=claim)
    expected, armed = falsify(conjecture, cases=600).to_dict(), True
    with cluster_of(2, tmp_path) as cluster:
        found = falsify(conjecture, cases=600, scheduler=cluster.scheduler_address)
    assert marker.exists()
    assert found.to_dict() == expected


@pytest.mark.slow
def test_a_cluster_runs_the_callers_code_or_none_of_it(tmp_path, monkeypatch):
    (tmp_path / "dial.py").write_text(
        "HOLDS = False\ndef plain(problem): return HOLDS\n"
        "def importing(problem):\n    import dial\n    return dial.HOLDS\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    import dial

    dial.HOLDS = True
    with cluster_of(1, tmp_path) as cluster:
        for claim in (dial.plain, dial.importing):
            conjecture = Conjecture(inputs=2, prior="any", claim=claim)
            found = falsify(conjecture, cases=600, scheduler=cluster.scheduler_address)
            assert found.verdict == "tested"
            assert ("ran on this machine" in str(found)) == (claim is dial.importing)


def test_a_missing_dask_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install \"\.\[dask\]\""):
        falsify(Conjecture(**TRUE), scheduler="unused")


def cluster_of(workers, folder):
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=workers, threads_per_worker=1, dashboard_address=None, local_directory=folder
    )


@pytest.mark.slow
def test_a_cluster_with_no_workers_gets_a_warning(tmp_path):
    with cluster_of(0, tmp_path) as cluster, pytest.warns(UserWarning, match="has no workers"):
        found = falsify(Conjecture(**TRUE), seconds=1, scheduler=cluster.scheduler_address)
    assert found.verdict == "tested"


@pytest.mark.slow
def test_a_learner_that_loops_on_a_cluster_is_ended_there(tmp_path):
    def stuck(_):
        (tmp_path / "pid").write_text(str(os.getpid()))
        yield "first"
        time.sleep(10**6)

    with cluster_of(1, tmp_path) as cluster:
        runner = Runner(scheduler=cluster.scheduler_address)
        with runner, runner.started([Job(stuck, ())], Deadline()):
            while not (tmp_path / "pid").exists() or not (tmp_path / "pid").read_text():
                time.sleep(0.05)
        with pytest.raises(ProcessLookupError):
            os.kill(int((tmp_path / "pid").read_text()), 0)


@pytest.mark.slow
def test_a_job_that_keeps_dying_or_a_cluster_that_closes_is_told_apart(tmp_path):
    def dying(_):
        yield os._exit(3)

    def sleeping(_):
        yield time.sleep(10**6)

    with cluster_of(1, tmp_path) as cluster, Runner(scheduler=cluster.scheduler_address) as runner:
        with runner.started([Job(dying, ())], Deadline()) as (wait,):
            assert wait().died == "exited with code 3"
        with runner.started([Job(sleeping, ())], Deadline()) as (wait,):
            cluster.close()
            assert wait().died == "was lost, as the cluster closed"


def interrupted(folder, *arguments):
    """Press Ctrl-C once the command shows progress."""
    with subprocess.Popen(
        [sys.executable, "-m", "otsproof", *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert " s of " in process.stderr.readline()
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert [path.name for path in Path(folder).iterdir()] == ["in.toml"]
    return out, err


@pytest.mark.slow
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_prints_what_a_search_covered(tmp_path, jobs):
    (tmp_path / "in.toml").write_text('inputs = "2..5"\nprior = "any"\nclaim = "gibbs(m) <= 1/2"')
    out, _ = interrupted(tmp_path, "search", "in.toml", "--seconds", "9999", "--jobs", jobs)
    assert "Interrupted" in out
    assert "Verdict: tested" in out


@pytest.mark.slow
def test_ctrl_c_ends_a_curve_cleanly(tmp_path):
    (tmp_path / "in.toml").write_text("inputs = 5\nnoise = 0.1")
    slow = "--engine", "reference", "--upto", "9", "--force", "--plot", "c.png"
    assert interrupted(tmp_path, "curve", "in.toml", *slow) == ("", "otsproof: interrupted\n")
