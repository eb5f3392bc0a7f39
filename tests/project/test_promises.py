"""What a release promises: the names that its manual shows, and that stored files keep opening."""

import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import otsproof
import otsproof.strategies

RELEASED = Path(__file__).parents[1] / "released"
COMMANDS = ["check", "curve", "spread", "explain", "minimax", "search", "verify", "init", "schema"]
HEAVY = {"sympy", "numpy", "hypothesis", "networkx", "matplotlib", "z3", "numba", "scipy"}

PARAMETERS = {
    "curve": ("problem learner upto", "engine force of start jobs"),
    "curves": ("problem learners upto", "force of start formula"),
    "closed_form": ("problem learner", "of"),
    "spread": ("problem learners", "size over force of"),
    "explain": ("problem training learners", "force"),
    "minimax": ("problem size", "proper"),
    "falsify": ("conjecture", "seconds cases seed jobs scheduler certify"),
    "check": ("", "lean"),
    "verify": ("path", ""),
    "sklearn_learner": ("", "ignores_order"),
}
"""The arguments that the manual gives by position, and by keyword."""
MEMBERS = {
    "Problem": "from_data load save to_toml to_dict replace at",
    "Conjecture": "load",
    "Curve": "rises to_dict to_csv to_latex plot report",
    "ClosedForm": "expression to_dict to_latex report",
    "Curves": "formulas notes to_dict to_csv to_latex plot report",
    "Spread": "beats to_dict to_latex plot report",
    "Distribution": "at_least",
    "Explanation": "to_dict plot report",
    "Minimax": "save_certificate to_dict to_latex report",
    "Formula": "at breakpoints latex",
    "SearchResult": "save_certificate to_dict to_latex plot report",
    "Checks": "report to_dict",
}
OTHERS = """ClaimResult Verification InputError LimitError chooses ignores_order ignores_repeats
bayes gibbs majority anti_majority memoriser random"""


def test_the_documented_names():
    assert {*PARAMETERS, *MEMBERS, *OTHERS.split()} <= set(otsproof.__all__)
    assert all(getattr(otsproof, name) for name in otsproof.__all__)
    for name, (by_position, by_keyword) in PARAMETERS.items():
        parameters = list(inspect.signature(getattr(otsproof, name)).parameters)
        assert parameters[: len(by_position.split())] == by_position.split()
        assert set(by_keyword.split()) <= set(parameters)
    for name, members in MEMBERS.items():
        assert set(members.split()) <= set(dir(getattr(otsproof, name)))
    assert "problems" in otsproof.strategies.__all__


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/*.toml")), ids=lambda path: path.name)
def test_released_problems_and_conjectures_open(cli, path):
    """A file's first line has a command, and its second a part of what that printed."""
    command, expected = (line.removeprefix("# ") for line in path.read_text().splitlines()[:2])
    found = cli(*command.split(), path, "--json").json
    assert {key: found[key] for key in json.loads(expected)} == json.loads(expected)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/*.json")), ids=lambda path: path.name)
def test_released_certificates_are_valid(path):
    assert otsproof.verify(path).reason is None


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_has_an_example(cli, command):
    assert f"example:\n  otsproof {command}" in cli(command, "--help").out
    assert command in cli("--help").out


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["search", "--help"], ["init"]])
def test_help_loads_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "otsproof", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert loaded & (HEAVY | {"otsproof"}) == {"otsproof"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments", [["check", "hamming-ball-is-ideal"], ["search", "in.toml", "--seconds", "4"]]
)
def test_hypothesis_leaves_nothing_in_the_users_folder(tmp_path, arguments):
    (tmp_path / "in.toml").write_text('inputs = 2\nprior = "any"\nclaim = "gibbs(2) <= 1"')
    subprocess.run([sys.executable, "-m", "otsproof", *arguments], cwd=tmp_path, check=True)
    assert [path.name for path in tmp_path.iterdir()] == ["in.toml"]
