"""Definitions and defined learners in each command and function, and slips in writing them."""

import pickle
from fractions import Fraction as F
from pathlib import Path

import pytest
from hypothesis import given, settings

from otsproof import Conjecture, InputError, Problem, curve, curves, explain, falsify, spread
from otsproof.strategies import problems

BASE = {"inputs": 3, "test": "iid", "hypotheses": "thresholds", "truth": "001", "ties": "first"}
FILE = Problem(**BASE).to_toml()
GAP = "gap(h, d) = risk(h) - error(h, d)"
SOFT = {"choose": "draw({h: 2**-mistakes(h, d) for h in hypotheses})"}
SOFT_AT_2 = F(30847, 115830)
WITH_T = {
    "let": ["base = 1 + t"],
    "learners": {"soft": {"choose": "draw({h: base**-mistakes(h, d) for h in hypotheses})"}},
}
LAST = "def last(training, query):\n    return training[-1][1] if training else 0\n"


def last(training, query):
    return training[-1][1] if training else 0


def test_let_on_the_command_line_follows_the_files_own(cli):
    file = f'let = "{GAP}"\n{FILE}'
    lets = ["--let", "d = sample(m)", "--let", "sup = max(gap(h, d) for h in hypotheses)"]
    found = cli("curve", "in.toml", *lets, "--of", "E(sup)", "--size", 2, "--json", file=file).json
    assert found["curves"] == {"E(sup)": ["1/3"]}
    assert found["definitions"] == [lets[1], GAP, lets[3]]
    assert "1/3" in cli("spread", "in.toml", *lets, "--of", "sup", "--size", 2).out
    assert cli("minimax", "in.toml", *lets, "--size", 1).status == 0
    run = cli("search", "in.toml", *lets, file=f'm = [2]\nclaim = "E(sup) == 1/3"\n{file}')
    assert "Verdict: decided" in run.out
    assert f"where:   {GAP}" in run.out
    assert "--let goes with" in cli("search", "--claim", "theorem-2", *lets).err


def test_let_on_the_command_line_serves_a_learner_and_a_table(cli):
    file = 'learners.mine = { predict = "k" }\n' + FILE
    assert "2/3" in cli("explain", "in.toml", "--let", "k = 1", "--learner", "mine", file=file).out
    Path("rows.csv").write_text("x,y\n1,a\n2,b\n3,b\n")
    run = cli("curve", "rows.csv", "--let", "k = n + m", "--of", "k", "--size", 1, "--json")
    assert run.json["curves"] == {"k": ["4"]}


def test_a_learners_table_may_be_passed_in_its_place():
    problem = Problem(**BASE)
    assert curve(problem, SOFT, 2)[2] == curves(problem, {"s": SOFT}, 2)["s"][2] == SOFT_AT_2
    assert curves(problem, {"s": SOFT}, 2, of="2 * s(m)")["2 * s(m)"][2] == 2 * SOFT_AT_2
    assert spread(problem, SOFT, size=2)["learner"].mean == SOFT_AT_2
    assert explain(problem, "0:0", SOFT).costs == {"learner": F(2, 7)}
    assert list(curves(problem, {"predict": "erm"}, 1)) == ["predict"]


def test_a_problem_keeps_its_definitions_and_learners(tmp_path):
    problem = Problem(**BASE, **WITH_T, parameters={"t": "0..2"})
    problem.save(tmp_path / "p.toml")
    assert Problem.load(tmp_path / "p.toml") == pickle.loads(pickle.dumps(problem)) == problem
    assert '\n    "b = 2",\n' in Problem(inputs=1, let=["a = 1", "b = 2"]).to_toml()
    assert problem != problem.replace(let="base = 2 + t")
    assert curve(problem, "soft", 2)[2].at(t=1) == SOFT_AT_2
    problem.at(t=1).save(tmp_path / "p.toml")
    assert curve(Problem.load(tmp_path / "p.toml"), "soft", 2)[2] == SOFT_AT_2


@pytest.mark.parametrize(
    "claim", ["soft(m) > 1/2", lambda problem, m: curve(problem, "soft", m)[m] > F(1, 2)]
)
def test_a_saved_counterexample_gives_the_same_values(claim, tmp_path):
    found = falsify(
        Conjecture(**BASE, **WITH_T, parameters={"t": "1..2"}, m=[2], claim=claim), cases=20
    )
    found.counterexample.save(tmp_path / "found.toml")
    base = 1 + F(found.to_dict()["at"]["t"])
    expected = curve(Problem(**BASE, **WITH_T | {"let": f"base = {base}"}), "soft", 2)
    assert curve(Problem.load(tmp_path / "found.toml"), "soft", 2) == expected


@settings(max_examples=10)
@given(problems(**BASE, **WITH_T, parameters={"t": "0..2"}, assume="base >= 2"))
def test_generated_problems_have_the_definitions_with_values(problem):
    assert 2 <= curve(problem, of="base", upto=0)[0] <= 3
    assert curve(problem, "soft", 0) == [F(1, 3)]


def test_a_definition_may_call_a_learner_in_python(cli):
    Path("mine.py").write_text(LAST)
    file = f'let = "h = last(sample(m))"\nm = [1]\nclaim = "E(risk(h)) < 4/9"\n{FILE}'
    given = ["--learner", "mine.py:last"]
    assert cli("search", "in.toml", *given, "--out", "found.toml", file=file).status == 1
    asked = ["curve", "found.toml", "--size", 1, "--json"]
    assert cli(*asked, "--of", "E(risk(h))", *given).json["curves"]["E(risk(h))"] == ["4/9"]
    assert "give it with --learner file.py:last" in cli(*asked, "--of", "E(risk(h))").err
    assert "last" not in cli(*asked).json["curves"]
    assert curve(Problem.load("found.toml"), last, 1, of="E(risk(h))")[1] == F(4, 9)
    run = cli("curve", "in.toml", "--let", "k = last(m)", "--of", "k", *given, file=FILE)
    assert "4/9" in run.out


def test_an_undefined_guess_is_shown_as_such():
    first = {"a": {"predict": "d[0][1]"}, "b": {"choose": "[d[0][1] for x in inputs]"}}
    problem = Problem(**BASE, learners=first)
    assert curve(problem, "a", 1) == [None, F(4, 9)]
    found = explain(problem, "", ["a", "b"])
    assert found.costs == found.to_dict()["cost"] == {"a": None, "b": None}
    assert "undefined" in str(found)
    with pytest.raises(InputError, match="the guess of a is undefined"):
        spread(problem, "a", size=0)


@pytest.mark.parametrize("claim", ["hypotheses[0] == hypotheses[m]", "m in [0]", "small"])
def test_a_refuted_claim_of_any_form_is_shown(claim):
    found = falsify(Conjecture(**BASE, let="small = erm(m) < 0", m=[1], claim=claim), cases=5)
    assert "Counterexample, at m = 1" in str(found)
    assert "is false" in found.to_latex()
    assert ("erm(m)  2/9" in str(found)) == (claim == "small")


def test_a_counterexample_names_the_member_that_fails():
    claim = "m > 0 and all(P(erm(sample(m)) == h) < 1/2 for h in hypotheses)"
    found = falsify(Conjecture(**BASE, m=[2], claim=claim), cases=5)
    assert "P(erm(sample(m)) == h) < 1/2 fails at h = [0, 0, 1]." in str(found)


def test_a_scope_names_the_ties_that_argmin_follows():
    found = falsify(Conjecture(inputs=3, claim="E(argmin({x: 0 for x in inputs})) == 1"), cases=5)
    assert "ties = split" in found.scope


def test_a_name_in_a_definition_stays_text(tmp_path):
    name = "<b>`*_$%"
    mine = {"mine": {"predict": repr(name)}}
    found = curves(Problem(inputs=2, labels=[name, "x"], learners=mine), "mine", 0)
    assert "mine(d, q) = &#x27;&lt;b&gt;" in found._repr_html_()
    assert "<b>" not in found._repr_html_()
    assert f"where mine(d, q) = '{name}'\n```" in found.report(tmp_path).read_text()
    assert r"\textless{}b\textgreater{}`*\_\$\%" in found.to_latex()


@pytest.mark.parametrize(
    "let",
    [
        ["a = 1", "f(x) = x + a"],
        "a = 1; f(x) = x + a;",
        "\r\n  # one\r\n  a = P(1 > 0,\r\n given=1 > 0)  # (sure\r\n\r\n  f(x) = x\r\n  + a\r\n",
        [" A:=1 ", "", "F( x )=SUM(y FOR y IN [x, a] IF y > 0)"],
    ],
)
def test_definitions_as_people_type_them(let):
    assert curve(Problem(**BASE, let=let), of="f(2)", upto=0) == [3]


@pytest.mark.parametrize(
    ("let", "term", "cause", "spot"),
    [
        ("f = lambda x: x", "1", "define name(a, b) = term", "lambda x: x"),
        ("f(x) = return x", "1", "write one term", "r"),
        ("f(x) = 1 + f(x)", "1", "f cannot use itself", "f"),
        ("a = b; b = 1", "1", "only those before it", "b"),
        ("gap(h) = error(h, d)", "1", "make it a parameter", "d"),
        ("f(x) = X", "1", "letter case matters here, so write x", "X"),
        ("h = erm(sample(m))", "risk(h)", "put E(…) around the number", "h"),
        ("f(d, q) = 0", "f(m)", "give its term under [learners], as predict", "f(m)"),
        ("", "draw(inputs)", "write E(draw(inputs))", "draw(inputs)"),
        ("", "1 if True else 0", "write 1 for true", "True"),
        ("", "sum(x for x in n)", "write range(k)", "n"),
        ("", "sum(x for x in 1..3)", "write range(a, b + 1)", "."),
        ("", "sum(x for x in inputs where x > 0)", "for x in s if condition", "w"),
        ("", "E(error(erm, sample(m)))", "write erm(d)", "erm"),
        ("", "E(error(erm(m), sample(m)))", "no function, word", "error(erm(m), sample(m))"),
        ("", "E(argmin(inputs))", "{key: value for key in …}", "inputs"),
        ("", "max(inputs, key=abs)", "write argmax(", "max(inputs, key=abs)"),
        ("", "(m > 0) & (n > 0)", "write and, or, not", "(m > 0) & (n > 0)"),
        ("", "E(choice(inputs))", "write draw(s)", "choice"),
        ("", "E(target(0))", "a number is needed", "E(target(0))"),
    ],
)
def test_a_slip_is_pointed_at_with_what_to_write(let, term, cause, spot):
    with pytest.raises(InputError) as raised:
        curve(Problem(**BASE, let=let), of=term, upto=1)
    *_, line, carets = str(raised.value).splitlines()
    assert cause in str(raised.value)
    assert line[carets.index("^") : len(carets)] == spot


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"let": "def f(x): return x"}, "write name = term"),
        ({"let": {"a": "1"}}, 'such as ["k = m + 1"'),
        ({"let": "a ="}, "let: a: invalid syntax; a term is missing"),
        ({"let": "h = mine(sample(m))"}, 'learners.mine = { kind = "python" }'),
        ({"learners": {"a": "0"}}, "such as { predict ="),
        ({"learners": {"a": {"predicts": "0"}}}, 'or predict = "…"'),
        ({"learners": {"a": {"predict": "0", "choose": "erm(d)"}}}, "just one of the keys"),
        ({"learners": {"a": {"predict": "b(d, q)"}, "b": {"kind": "python"}}}, "b is code"),
    ],
)
def test_a_slip_in_the_keys_says_what_to_write(keys, cause):
    with pytest.raises(InputError) as raised:
        Problem(**BASE, **keys)
    assert cause in str(raised.value)
