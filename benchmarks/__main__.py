"""Print the tables of docs/performance.md. It stops if two ways to one answer disagree."""

from argparse import ArgumentParser

from benchmarks import (
    classes,
    curves,
    definitions,
    every_n,
    forms,
    guard,
    learners,
    search,
    variables,
)

PARTS = {
    "baselines": curves.beside_peers,
    "growth": curves.growth,
    "learners": learners.reach,
    "scikit-learn": learners.beside_sklearn,
    "guard": guard.estimates,
    "minimax": classes.minimax_costs,
    "variables": variables.squared_gaps,
    "binders": definitions.ideas,
    "defined-learners": definitions.learners,
    "closed-forms": forms.closed_forms,
    "inner-loop": search.inner_loop,
    "whole-run": search.whole_run,
    "refute": search.time_to_refute,
    "every-n": every_n.verdicts,
}

if __name__ == "__main__":
    parser = ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", help="print just these tables")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    options = parser.parse_args()
    for part in options.only or PARTS:
        PARTS[part](options.quick)
