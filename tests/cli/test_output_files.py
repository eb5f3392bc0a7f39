"""The files that commands write: none is lost, half written, or refused only after the work."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from otsproof import InputError, Problem, curve
from otsproof.cli.outputs import PICTURES

PROBLEM = 'inputs = 2\nhypotheses = ["00", "01"]\n'
FALSE = 'inputs = 2\nm = 0\nclaim = "bayes(m) < 0"\n'
COMMANDS = {
    "curve": (["in.toml", "--upto", 1], PROBLEM),
    "spread": (["in.toml", "--size", 1], PROBLEM),
    "explain": (["in.toml"], PROBLEM),
    "minimax": (["in.toml", "--size", 1], PROBLEM),
    "search": (["in.toml"], FALSE),
    "check": (["gibbs-any-loss", "--jobs", 1], ""),
}


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--out f --certificate f", "--out and --certificate would both write f"),
        ("--out f --certificate ./folder/../f", "would both write"),
        ("--out f --certificate dangling", "would both write"),
        ("--out old --certificate hard", "would both write"),
        ("--out pipe --certificate pipe", "would both write"),
        ("--out f.svg --plot f.svg", "would both write"),
        ("--out f --report f", "--out and --report would both write"),
        ("--out f.md --report f.md", "would both write"),
        ("--certificate folder/README.md --report folder", "would both write"),
        ("--plot folder/curves.svg --report folder", "would both write"),
        ("--plot p-curves.svg --report p.md", "would both write"),
        ("--out ./in.toml", "the input file"),
        ("--certificate twin.toml", "the input file"),
        ("--out mine.py --learner mine.py:f", "a learner's file"),
        ("--out folder", "it is a folder"),
        ("--out new/", "it is a folder"),
        ("--out no/f", "no such folder"),
        ("--out old/f", "Not a directory"),
        ("--out loop", "cannot be written"),
        ("--out /dev/fd/987", "cannot be written"),
        ("--out " + "x" * 300, "too long"),
        ("--out=", "no file's name"),
        ("--report=", "the name is empty"),
        ("--report old", "this is a file"),
        ("--report old/inside", "Not a directory"),
        ("--report notes.md", "not a file that otsproof wrote"),
        ("--report x.html", "takes a folder, or a file that ends in .md"),
        ("--report x.PDF", "write x.PDF/"),
    ],
)
def test_a_bad_output_is_refused_before_the_search(cli, flags, cause):
    Path("folder").mkdir()
    for name in ("in.toml", "old", "mine.py", "notes.md"):
        Path(name).write_text(FALSE)
    os.link("old", "hard")
    os.link("in.toml", "twin.toml")
    os.symlink("f", "dangling")
    os.symlink("loop", "loop")
    os.mkfifo("pipe")
    before = contents()
    run = cli("search", "in.toml", *flags.split())
    assert (run.status, run.out) == (2, "")
    assert cause in run.err
    assert contents() == before


def test_the_table_of_a_problem_is_an_input_too(cli):
    Path("t.csv").write_text("x,y\n1,a\n2,b\n")
    os.symlink("t.csv", "t.svg")
    run = cli("curve", "in.toml", "--plot", "t.svg", file='[data]\nfile = "t.csv"\n')
    assert (run.status, run.out) == (2, "")
    assert "the input's table" in run.err


@pytest.mark.parametrize("command", COMMANDS)
def test_a_report_that_fails_part_way_leaves_the_old_one(cli, monkeypatch, command):
    arguments, file = COMMANDS[command]
    refused = cli(command, *arguments, "--report", "x.html", file=file)
    assert (refused.status, refused.out) == (2, "")
    assert cli(command, *arguments, "--report", "out").status in (0, 1)
    written = [path for path in Path("out").rglob("*") if path.is_file()]
    assert {p.stem for p in written if p.suffix == ".svg"} <= set(PICTURES.get(command, []))
    for path in written:
        path.write_bytes(path.read_bytes() + b"old")
    before = contents()
    fail_at(monkeypatch, "write_bytes", len(written))
    run = cli(command, *arguments, "--report", "out")
    assert (run.status, "No space left" in run.err) == (2, True)
    assert contents() == before


def fail_at(monkeypatch, method, call, error=None):
    calls, real = [], getattr(Path, method)

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == call:
            raise error or OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(Path, method, failing)


@pytest.mark.parametrize(("folder", "error"), [("old", None), ("new/er", KeyboardInterrupt)])
def test_files_already_in_place_are_taken_back(tmp_path, monkeypatch, folder, error):
    monkeypatch.chdir(tmp_path)
    curve(Problem(inputs=2), upto=1).report("old")
    before = contents()
    fail_at(monkeypatch, "replace", 2, error)
    with pytest.raises(error or InputError):
        curve(Problem(inputs=3), upto=2).report(folder)
    assert contents() == before


@pytest.mark.parametrize(
    ("name", "page"),
    [("x.html/", "x.html/README.md"), ("noise-0.1", "noise-0.1/README.md"), ("a.b/P.MD",) * 2],
)
def test_where_a_report_goes(cli, name, page):
    assert cli("minimax", "in.toml", "--size", 1, "--report", name, file=PROBLEM).status == 0
    assert Path(page).is_file()


def test_a_replaced_file_keeps_its_permissions_and_its_link(tmp_path):
    (tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to("private")
    Problem(inputs=2).save(tmp_path / "link")
    assert (tmp_path / "private").read_text() == "inputs = 2\n"
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to(cli):
    reader, writer = os.pipe()
    flags = "--size", 1, "--certificate", f"/dev/fd/{writer}"
    assert cli("minimax", "in.toml", *flags, file=PROBLEM).status == 0
    os.close(writer)
    with open(reader) as pipe:
        assert "otsproof-certificate" in json.load(pipe).values()
    flags = "--out", os.devnull, "--certificate", os.devnull
    assert cli("search", "in.toml", *flags, file=FALSE).status == 1


def test_standard_output_is_added_to_and_never_replaced(tmp_path):
    def search(*flags):
        with (tmp_path / "log").open("a") as log:
            command = [sys.executable, "-m", "otsproof", "search", "in.toml", *flags]
            return subprocess.run(command, cwd=tmp_path, stdout=log).returncode

    (tmp_path / "in.toml").write_text(FALSE)
    (tmp_path / "log").write_text("earlier\n")
    assert search("--out", "log") == 2
    assert search("--out", "/dev/stdout", "--certificate", "/dev/stdout") == 1
    text = (tmp_path / "log").read_text()
    assert text.startswith("earlier\n")
    assert text.index("refuted") < text.rindex("inputs = 2\n") < text.index("otsproof-certificate")
