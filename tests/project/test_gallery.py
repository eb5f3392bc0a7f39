"""The gallery: each entry's values, and that the committed pages are current.

Expected values are published, are closed forms, or come from a brute force that shares no code with
the package: one below, or a separate program. A verdict with a certificate has the verifier's word.
"""

import ast
import re
import runpy
import tomllib
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb, factorial, log2, prod
from pathlib import Path
from statistics import mean
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

import otsproof
from otsproof import (
    Conjecture,
    InputError,
    Problem,
    anti_majority,
    curve,
    curves,
    falsify,
    majority,
    spread,
    verify,
)

ROOT = Path(__file__).parents[2]
GALLERY, PAGES = ROOT / "examples" / "gallery", ROOT / "reports" / "gallery"
SCRIPTS = sorted(GALLERY.glob("*.py"))
build = SimpleNamespace(**runpy.run_path(str(GALLERY / "build.py")))
PATHS = {path.stem: path for path in build.paths()}
HALF = Fraction(1, 2)

VERDICTS = {
    "proved": """bootstrap_632 excess_risk loo_unbiased lower_bound monotone_learner
        nearest_within_twice no_distinctions occams_razor one_inclusion one_neighbour_wins""",
    "refuted": """cv_estimand erm_not_optimal gibbs_lopsided kfold_variance nearest_neighbour
        proper_learning two_constants unseen_cases""",
    "decided": "density minimax_coin sauer",
    "tested": "information_gain information_gap",
}
VERDICT_OF = {name: verdict for verdict, names in VERDICTS.items() for name in names.split()}


@cache
def run(name):
    return build.run(PATHS[name])


@pytest.fixture
def entry(request):
    """The entry that the test is named after."""
    return run(request.node.name.removeprefix("test_"))


@pytest.fixture
def script(entry):
    return SimpleNamespace(**entry.outputs[0])


def fractions(text):
    return [Fraction(word) for word in text.split()]


def columns(entry):
    """The curves of an entry's first command, each by size."""
    sizes, found = entry.outputs[0]["sizes"], entry.outputs[0]["curves"].values()
    return [dict(zip(sizes, values, strict=True)) for values in found]


def draws(chances, m):
    """Each sequence of m outcomes, with its probability."""
    return ((d, prod(map(chances.get, d))) for d in product(chances, repeat=m))


def noisy(word, rate):
    pairs = product(range(len(word)), (0, 1))
    return {(x, y): (1 - rate if y == word[x] else rate) / len(word) for x, y in pairs}


def first_threshold(pairs):
    return min([(0, 0), (0, 1), (1, 1)], key=lambda h: sum(h[x] != y for x, y in pairs))


def held_out(loss, d):
    return mean(Fraction(loss(d[:i] + d[i + 1 :], *d[i])) for i in range(len(d)))


@pytest.mark.slow
@pytest.mark.parametrize("name", VERDICT_OF)
def test_verdict(name):
    verdict = VERDICT_OF[name]
    assert run(name).outputs[0]["verdict"] == verdict
    assert run(name).certificates == [f"{name}.json"] * (verdict in ("proved", "refuted"))


@pytest.mark.parametrize(
    ("name", "true", "false"),
    [
        ("density", "<= vc(hypotheses)", "<= vc(hypotheses) / 2"),
        ("sauer", "<= 1 + n\n", "<= n\n"),
        ("minimax_coin", "alpha = [1, 1]", "alpha = [2, 1]"),
        ("information_gain", "information(m)) / 2", "information(m)) / 2.01"),
        ("information_gap", "(2*m)", "(8*m)"),
    ],
)
def test_a_claim_without_a_certificate_could_fail(name, true, false):
    keys = tomllib.loads(PATHS[name].read_text("utf-8").replace(true, false))
    assert falsify(Conjecture(**keys), cases=1000).verdict == "refuted"


def test_distinctions(entry):
    assert [costs[2] for costs in columns(entry)] == ["5/3", "2/3", "5/3", "4/3"]
    assert "cost 5/3, 2/3 and 5/3, and majority costs 4/3" in entry.result


def test_conservation_law(entry):
    by_ones, problem = fractions("1/2 3/32 -7/24 3/32 1/2"), Problem.load(entry.path)
    for f in range(16):
        error = curve(problem.replace(truth=f"{f:04b}"), majority, upto=3)[3]
        assert HALF - error == by_ones[f.bit_count()]
    found = entry.outputs[0]["learners"]
    assert found["majority"]["mean"] == "1/2"
    assert found["majority"]["beats"] == {"anti-majority": "5/8"}
    assert found["anti-majority"]["beats"] == {"majority": "3/8"}


def test_odd_guesses(script):
    assert script.errors == {
        (n, k): Fraction((n + k) // 2 - n // 2, k) for n in range(1, 5) for k in range(1, 9)
    }
    assert [script.errors[3, k] for k in range(1, 6)] == fractions("1 1/2 2/3 1/2 3/5")
    assert script.agreeing == script.cases == 32


def test_no_universal_learner(entry):
    def row(term):
        problems = {m: Problem.load(entry.path).replace(inputs=2 * m) for m in (1, 2, 3)}
        return [curve(each, of=term, start=m, upto=m)[m] for m, each in problems.items()]

    assert row("memoriser(m)") == row("minimax(m)") == fractions("1/4 9/32 125/432")
    assert row("worst(memoriser(m))") == fractions("1/2 9/16 125/216")
    assert row("P(risk(memoriser, m) >= 1/8)") == fractions("1/2 25/32 347/384")
    assert row("worst(P(risk(memoriser, m) >= 1/8))") == [1, 1, 1]  # half is always unseen


def test_two_learners(entry):
    costs = [list(output["cost"].values()) for output in entry.outputs]
    assert costs == [["2/5", "3/5"], ["1/2", "1/2"]]


def test_unseen_cases(entry):
    assert f"probability {Fraction(9, 10) ** 5}, and" in entry.result
    assert entry.result.endswith("is then 1.")


def test_conjunctions(entry):
    def failure(target, m):
        """Follow the set of bad hypotheses that still fit."""

        def errs(h, x):
            return (x & h == h) != (x & target == target)

        alive = Counter(
            [frozenset(h for h in range(16) if sum(errs(h, x) for x in range(16)) > 1.6)]
        )
        for _ in range(m):
            before, alive = alive, Counter()
            for (bad, ways), x in product(before.items(), range(16)):
                alive[frozenset(h for h in bad if not errs(h, x))] += ways
        return 1 - Fraction(alive[frozenset()], 16**m)

    tail = columns(entry)[0]
    before, after = (max(failure(f, m) for f in (0, 1, 3, 7, 15)) for m in (35, 36))  # by symmetry
    assert [Fraction(tail[35]), Fraction(tail[36])] == [before, after]
    assert before > Fraction(1, 20) > after


def test_hoeffding(entry):
    chances, law = noisy((0, 1), Fraction(1, 5)), Counter()
    for some in product(range(21), repeat=3):
        if sum(some) <= 20:
            counts = Counter(dict(zip(chances, (*some, 20 - sum(some)), strict=True)))
            h = first_threshold(list(counts.elements()))
            gap = sum(chances[x, y] - Fraction(k, 20) for (x, y), k in counts.items() if h[x] != y)
            law[gap] += factorial(20) * prod(
                chances[z] ** k / factorial(k) for z, k in counts.items()
            )
    (found,) = entry.outputs[0]["learners"].values()
    assert {Fraction(a["cost"]): Fraction(a["probability"]) for a in found["distribution"]} == law


def test_exponential_rate(entry):
    formula = entry.outputs[0]["formulas"]["erm"]
    assert (formula["expression"], formula["from"]) == ("(2/3)**m/4 + (1/3)**m/9", 1)


def test_erm_not_optimal(entry):
    """On the target 000 it errs at one input, unless all three were seen."""
    error = (1 - Fraction(factorial(3), 3**3)) / 3
    assert f"the error is {error}, above the bound of 1/4" in entry.result
    assert entry.value("one_inclusion(3)") <= Fraction(1, 4)


@pytest.mark.slow
def test_density(entry):
    """The 4-cube has 402 subsets up to its symmetries, and one is empty."""
    assert entry.outputs[0]["cases"] == 401


def test_proper_learning(entry):
    assert re.search(r"3 words on 4 inputs.* 5/24, .* 3/16", entry.result)
    assert entry.outputs[0]["smallest"]


def test_least_favourable(entry):
    value = Fraction(entry.outputs[0]["value"])
    assert entry.certificates == ["least_favourable.json"]
    assert entry.value("bayes(2)") < value == Fraction(47, 224) < entry.value("worst(erm(2))")


def test_loo_nearest(entry):
    def loss(d, q, y):
        least = min(abs(x - q) for x, _ in d)
        return mean(Fraction(label != y) for x, label in d if abs(x - q) == least)

    chances = noisy((0, 0, 1), Fraction(1, 10))
    squared, bound = columns(entry)
    for m in 2, 3, 4:
        assert Fraction(squared[m]) == sum(
            p * (held_out(loss, d) - sum(w * loss(d, *z) for z, w in chances.items())) ** 2
            for d, p in draws(chances, m)
        )
    assert all(Fraction(squared[m]) < Fraction(bound[m]) for m in squared)


def test_loo_majority(entry):
    """The test row's label is on 4 of the 9 other rows."""
    for m, error in columns(entry)[0].items():
        if m < 10:
            ways = (
                comb(4, k) * comb(5, m - k) * (1 if 2 * k < m else HALF) for k in range(m // 2 + 1)
            )
            assert Fraction(error) == Fraction(sum(ways), comb(9, m))
    assert "1 with all but one" in entry.result


def test_loo_parity(script):
    assert (list(script.bias), list(script.chance)) == ([0] * 8, [1] * 8)


def test_kfold_variance(entry):
    def errors(fitted, tested):
        return sum(y != (sum(fitted) == 2) for y in tested)

    tosses = product((0, 1), repeat=4)
    found = [Fraction(errors(d[:2], d[2:]) + errors(d[2:], d[:2]), 4) for d in tosses]
    naive, true = mean(e * (1 - e) / 3 for e in found), mean((e - mean(found)) ** 2 for e in found)
    assert f"has mean {naive}, and the true one is {true}" in entry.result
    assert entry.outputs[0]["counterexample"]["truth"][0]["target"] == [["1/2", "1/2"]]


def test_cv_estimand(entry):
    def loss(d, q, y):
        return first_threshold(d)[q] != y

    chances = noisy((0, 1), Fraction(1, 5))
    for m, nearer_to_the_mean in (3, True), (4, False):
        runs = [
            (p, held_out(loss, d), sum(w * loss(d, *z) for z, w in chances.items()))
            for d, p in draws(chances, m)
        ]
        average = sum(p * risk for p, _, risk in runs)
        to_own = sum(p * (loo - risk) ** 2 for p, loo, risk in runs)
        to_mean = sum(p * (loo - average) ** 2 for p, loo, _ in runs)
        assert entry.value(f"E((loo(erm, {m}) - risk(erm, {m}))**2)") == to_own
        assert entry.value(f"E((loo(erm, {m}) - erm({m}))**2)") == to_mean
        assert (to_mean < to_own) == nearer_to_the_mean


def test_leave_p_out(entry):
    """No two rows are equally far from a third."""
    rows = tomllib.loads(entry.path.read_text("utf-8"))["data"]["rows"]
    for k, found in zip((1, 3), columns(entry), strict=True):
        for m in 4, 8, 11:
            assert Fraction(found[m]) == mean(
                Fraction(2 * sum(label != y for _, label in near) > k)
                for d in combinations(rows, m)
                for q, y in rows
                if [q, y] not in d
                for near in [sorted(d, key=lambda row: abs(row[0] - q))[:k]]
            )


def test_gibbs_within_twice(entry):
    bayes, gibbs, _ = ([Fraction(found[m]) for m in range(4)] for found in columns(entry))
    assert bayes == fractions("3/10 7/40 19/160 11/128")
    assert gibbs == fractions("2/5 13/60 17/120 47/480")
    assert "errs 4/3 times" in entry.result


def test_gibbs_lopsided(entry):
    assert "costs 5 times as much" in entry.result


def test_add_half(script):
    """The total loss is minus the logarithm of the whole sequence's probability."""

    def bits(a, ones):
        top = prod(a + i for i in range(ones)) * prod(a + i for i in range(20 - ones))
        return -log2(top / prod(2 * a + i for i in range(20)))

    for a, sure, fair in zip((0.5, 1), script.sure, script.fair, strict=True):
        assert float(sure) == pytest.approx(bits(a, 20))
        assert float(fair) == pytest.approx(
            sum(comb(20, k) * bits(a, k) for k in range(21)) / 2**20 - 20
        )
    assert script.add_half < script.add_one
    assert script.fair[1] < script.fair[0]


def test_rule_of_succession(entry):
    assert ", ".join(str(Fraction(k + 1, k + 2)) for k in range(5)) in entry.result
    assert list(columns(entry)[0].values()) == ["1/2", "1/3", "1/3", "3/10", "3/10"]


def test_risk_monotonicity(script):
    assert script.first == fractions("891/1000 8829/10000 87561/100000")
    assert script.rises_after == [11, 22, 33]


def test_two_constants(entry):
    """The coin lands 1 with probability p, and after two tosses it guesses 1 only on two 1s."""
    p = Fraction(2, 3)
    one, two = 2 * p * (1 - p), p**2 * (1 - p) + (1 - p**2) * p
    assert f"from {one} at m = 1 to {two} at m = 2" in entry.result


def test_holdout_wrapper(script):
    """A walk on the lead of the ones, and the kept guess."""
    p, states, errors = Fraction(2, 3), {(0, 0): 1}, []
    for _ in range(11):
        errors.append(sum(w * (1 - p if kept else p) for (_, kept), w in states.items()))
        before, states = states, Counter()
        for ((lead, kept), w), y in product(before.items(), (0, 1)):
            states[lead + 2 * y - 1, y if (lead > 0) == y else kept] += w * (p if y else 1 - p)
    assert script.errors["wrapped"] == errors
    assert (script.plain_rises, script.wrapped_rises) == ([2, 4, 6, 8, 10], [5, 7, 9])


def test_fair_coin(script):
    fair, average = script.squares.values()
    assert fair[:5] == fractions("1/4 5/18 9/32 7/25 5/18")
    assert average == [Fraction(m + 3, 6 * (m + 2)) for m in range(11)]
    fair, average = script.bits.values()
    for m, loss in enumerate(fair):
        bits = sum(comb(m, k) * log2((m + 2) / (k + 1)) for k in range(m + 1)) / 2**m
        assert float(loss) == pytest.approx(bits)
    assert (fair.rises, average.rises) == ([1, 2], [])


def test_nearest_neighbour(entry):
    assert "9/50, 1449/8000, 50751/320000: a second example raises it by 9/8000" in entry.result


@pytest.mark.slow
def test_led(script):
    assert script.error == Fraction(3249719, 12500000)
    assert round(script.error, 2) == Fraction(26, 100)  # published
    for e in fractions("1/100 1/10 1/3"):
        right = sum(max(e**k * (1 - e) ** (7 - k) for k in row) for row in script.faults) / 10
        assert script.formula.at(e=e) == 1 - right


def test_monk(script):
    """The neighbour is any robot of the nearest shell that the training set meets."""
    robots, total = list(zip(script.robots, script.positive, strict=True)), 0
    assert (len(robots), sum(script.positive)) == (432, 216)
    for q, y in robots:
        shells, left = {}, 431
        for x, label in robots:
            shells.setdefault(sum(map(str.__ne__, x, q)), []).append(label != y)
        for shell in (shells[distance] for distance in range(1, 7)):
            ways = comb(left, 124) - comb(left - len(shell), 124)
            total, left = total + Fraction(ways * sum(shell), len(shell)), left - len(shell)
    assert script.unseen == total / comb(431, 124) / 432


def test_every_entry_has_a_test():
    assert [
        name for name in PATHS if name not in VERDICT_OF and f"test_{name}" not in globals()
    ] == []


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)
def test_only_public_names_are_used(path):
    used = set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            used |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            used |= {f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_") or node.attr.endswith("__")
    public = {f"otsproof.{name}" for name in otsproof.__all__}
    assert {name for name in used if name.startswith("otsproof")} <= public


def settled(page):
    """Without what another version of a solver or a generator may change: the effort of a search,
    and which of the optimal priors and learners was found."""
    effort = r"(; seed 0.*)?\. Cases that met.*|Found by .*"
    return re.sub(
        rf"{effort}|### Under this prior(?s:.*)(?=## \[The cert)", "", page.read_text("utf-8")
    )


@pytest.mark.slow
def test_pages_are_current(tmp_path):
    build.write(list(map(run, PATHS)), tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in PAGES.iterdir()}
    for page in tmp_path.glob("*.md"):
        assert settled(PAGES / page.name) == settled(page), "run python examples/gallery/build.py"
    for picture in tmp_path.glob("*.svg"):
        assert ElementTree.parse(picture).getroot().tag.endswith("svg")


@pytest.mark.slow
def test_the_index_says_what_each_page_says():
    index = (PAGES / "README.md").read_text("utf-8").replace(r"\|", "|")
    for entry in map(run, PATHS):
        for text in (entry.words["Claim"], entry.result, entry.words["Opened"]):
            assert text in index


def test_committed_certificates_are_valid():
    found = {path.stem: verify(path) for path in PAGES.glob("*.json")}
    assert len(found) == 19
    assert [name for name, result in found.items() if not result] == []
    for name, result in found.items():
        assert result.statement in (PAGES / f"{name}.md").read_text("utf-8")


def test_a_command_that_fails_stops_the_build(tmp_path):
    text = PATHS["distinctions"].read_text("utf-8")
    (tmp_path / "distinctions.toml").write_text(text.replace("labels =", "lables ="), "utf-8")
    with pytest.raises(RuntimeError, match="lables"):
        build.run(tmp_path / "distinctions.toml")


def test_a_plot_fills_the_marker_of_a_rise():
    problem = Problem(inputs=2, sampling=[2, 1], prior={"00": 1, "01": 1})
    (axes,) = curves(problem, ["bayes", "random"], upto=1).plot().axes
    filled = [line for line in axes.lines if line.get_fillstyle() == "full"]
    assert [tuple(point) for line in filled for point in line.get_xydata()] == [(1, 1 / 3)]


def test_a_plot_nests_the_markers_of_equal_curves():
    (axes,) = curves(Problem(inputs=2), [majority, anti_majority], upto=1).plot().axes
    inner, outer = (line.get_markersize() for line in axes.lines)
    assert inner < outer


@pytest.mark.parametrize("loser", ["anti_majority", anti_majority])
def test_beats_says_which_names_it_knows(loser):
    duel = spread(Problem(inputs=2), [majority, anti_majority], size=1)
    with pytest.raises(InputError, match="anti-majority"):
        duel.beats("majority", loser)
