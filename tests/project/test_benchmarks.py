"""The benchmark runs, and notices a wrong answer. No time is asserted."""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import curves
from benchmarks.__main__ import PARTS
from benchmarks.measure import Measured

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
@pytest.mark.parametrize("part", PARTS)
def test_a_quick_run_prints_a_table_of_the_manual(part):
    command = [sys.executable, "-m", "benchmarks", "--quick", "--only", part]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    title, _, header, _, *rows = printed.strip().splitlines()
    assert f"{title}\n\n{header}" in (ROOT / "docs" / "performance.md").read_text("utf-8")
    assert any(figure in rows[-1] for figure in ("×", "| proved |", "needs a clone"))


def test_it_stops_if_a_baseline_disagrees(monkeypatch):
    monkeypatch.setattr(curves, "measure", lambda call, *given: Measured(call(*given), 1, 1))
    monkeypatch.setattr(curves, "PEERS", curves.PEERS[-1:])
    curves.beside_peers(quick=True)
    monkeypatch.setattr("benchmarks.baselines.plain.curve", lambda n, weights: [0] * n)
    with pytest.raises(SystemExit, match="answers differ"):
        curves.beside_peers(quick=True)
