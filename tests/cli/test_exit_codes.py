"""Exit codes are true, and files are written, whatever becomes of standard output."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from otsproof.claims.catalogue import CLAIMS

FALSE = 'inputs = ["α", "β"]\nprior = "any"\nclaim = "bayes(0) > 0"'
VALID = Path(__file__).parents[1] / "released" / "1" / "conjecture-monotone.json"
COMMANDS = {
    "search false.toml --out ce.toml --certificate c.json": (1, ["ce.toml", "c.json"]),
    "curve problem.toml --csv --report page.md": (0, ["page.md"]),
    "spread problem.toml --size 1 --plot s.svg": (0, ["s.svg"]),
    "explain problem.toml --report page.md": (0, ["page.md"]),
    "check gibbs-any-loss --report out": (0, ["out/README.md"]),
    "verify valid.json valid.json forged.json": (1, []),
    "init": (0, []),
    "--help": (0, []),
}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "false.toml").write_text(FALSE, "utf-8")
    (tmp_path / "problem.toml").write_text("inputs = 2")
    (tmp_path / "valid.json").write_text(VALID.read_text())
    (tmp_path / "forged.json").write_text(VALID.read_text().replace("<=", ">"))

    def run(arguments, **options):
        command = [sys.executable, "-m", "otsproof", *arguments.split()]
        return subprocess.run(command, cwd=tmp_path, **{"stderr": subprocess.PIPE} | options)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("arguments", COMMANDS)
def test_a_closed_pipe_changes_neither_the_code_nor_the_files(run, tmp_path, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = run(arguments, stdout=writing, stderr=writing)
    os.close(writing)
    status, files = COMMANDS[arguments]
    assert done.returncode == status
    assert all((tmp_path / name).exists() for name in files)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
@pytest.mark.parametrize("arguments", [next(iter(COMMANDS)), "init", "--help"])
def test_a_full_disk_is_one_line_and_the_files_are_still_written(run, tmp_path, arguments):
    with open("/dev/full", "w") as full:
        done = run(arguments, stdout=full, text=True)
    status, files = COMMANDS[arguments]
    (line,) = (
        line for line in done.stderr.splitlines() if not line.startswith(("Wrote", "search"))
    )
    assert (done.returncode, "No space left" in line, line.endswith(f" {status}")) == (
        2,
        True,
        True,
    )
    assert all((tmp_path / name).exists() for name in files)


def test_with_no_streams_at_all_the_code_is_the_verdicts(run, tmp_path):
    (tmp_path / "mine.py").write_text("def mine(d, q):\n    print('hello')\n    return 0")
    (tmp_path / "false.toml").write_text(FALSE.replace("bayes", "mine"), "utf-8")
    arguments = "search false.toml --out ce.toml --learner mine.py:mine"
    assert run(arguments, preexec_fn=lambda: os.closerange(0, 3)).returncode == 1
    assert (tmp_path / "ce.toml").exists()


def test_the_output_is_utf_8_whatever_the_locale(run):
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = run("search false.toml", stdout=subprocess.PIPE, env=narrow)
    assert 'inputs = ["α", "β"]' in done.stdout.decode("utf-8")


def test_a_fault_of_our_own_is_70_with_one_line_and_a_way_to_the_traceback(cli, monkeypatch):
    monkeypatch.setattr("otsproof.search.verdicts.verdict", lambda *_: {}["nothing"])
    run = cli("search", "in.toml", file=FALSE)
    (line,) = run.err.splitlines()
    assert (run.status, "KeyError" in line, "OTSPROOF_TRACEBACK=1" in line) == (70, True, True)
    monkeypatch.setenv("OTSPROOF_TRACEBACK", "1")
    run = cli("search", "in.toml")
    assert (run.status, "steps.py" in run.err) == (70, True)


def test_engines_that_differ_are_a_fault_of_our_own(cli, monkeypatch):
    monkeypatch.setattr(
        "otsproof.engine.counting.row_costs.Risk.of", lambda self, row: 2 * sum(row)
    )
    assert cli("search", "in.toml", file='inputs = 2\nclaim = "bayes(1) <= 1"').status == 70


def test_a_check_that_breaks_off_is_no_refutation(cli, monkeypatch):
    broken = replace(CLAIMS["gibbs-any-loss"], conclusion=lambda case: 1 / 0)
    monkeypatch.setitem(CLAIMS, "gibbs-any-loss", broken)
    run = cli("check", "gibbs-any-loss", "fixed-target-can-rise")
    assert (run.status, "1 of 2 claims" in run.out) == (70, True)


def test_weights_that_vanish_inside_the_ranges_are_bad_input(cli):
    text = """inputs = 2
        prior = { "00" = "(3*w - 1)**2", "01" = "v" }
        parameters = { w = "0..1", v = "0..1" }
        claim = "bayes(1) <= 1/4"
    """
    run = cli("search", "in.toml", file=text)
    assert (run.status, run.err.endswith("is 0 at w = 1/3, v = 0\n")) == (2, True)
