"""The commands and their flags."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter, _MutuallyExclusiveGroup

from otsproof import __version__

_EXIT_CODES = """exit codes:
  0   done, or all as expected
  1   a conjecture is refuted, a claim is not as expected, or a certificate is invalid
  2   bad input, past a limit, or a lost worker or output
  3   the verdict is vacuous or unknown
  70  a fault of otsproof's own; OTSPROOF_TRACEBACK=1 shows its traceback"""
_READ_BY_EVERY_COMMAND = (
    "plot out certificate export file learner label feature text header".split()
)
"""Options that shared code reads. Each is None for a command that has no such flag."""


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="otsproof",
        description="An exact theorem checker for learning curves.",
        epilog=f"example:\n  otsproof init > my.toml && otsproof curve my.toml\n\n{_EXIT_CODES}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"otsproof {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    top.set_defaults(**dict.fromkeys(_READ_BY_EVERY_COMMAND))

    def command(name: str, summary: str, *examples: str) -> ArgumentParser:
        epilog = "example:\n" + "\n".join(f"  otsproof {name} {example}" for example in examples)
        return commands.add_parser(
            name,
            help=summary,
            description=summary[0].upper() + summary[1:] + ".",
            epilog=epilog,
            formatter_class=RawDescriptionHelpFormatter,
        )

    _check(
        command(
            "check", "check the claims of the two papers", "--report reports", "lemma-2 theorem-2"
        )
    )
    _curve(
        command(
            "curve",
            "a problem's exact learning curves",
            "my.toml --learner bayes --upto 4 --plot curve.svg",
        )
    )
    _spread(
        command("spread", "the exact distribution of the cost", "my.toml --size 2 --over targets")
    )
    _explain(command("explain", "one training set, worked through", 'my.toml --training "0:1 2:0"'))
    _minimax(
        command(
            "minimax",
            "the best possible learner for a class, and a least favourable prior",
            "my.toml --size 2 --proper --certificate best.json",
        )
    )
    _search(
        command(
            "search",
            "look for a small counterexample to a conjecture, or a proof",
            "conjecture.toml --seconds 10 --out counterexample.toml",
            "--claim theorem-2 --drop no-noise",
        )
    )
    verify = command(
        "verify", "check certificates with the independent verifier", "reports/certificates/*.json"
    )
    verify.add_argument("files", nargs="+", metavar="FILE")
    _json(verify)
    init = command(
        "init", "print a commented starter file", "> my.toml", "conjecture > conjecture.toml"
    )
    init.add_argument(
        "kind", nargs="?", default="problem", choices=["problem", "conjecture"], type=str.lower
    )
    command(
        "schema", "print the JSON Schema of a problem file, for editors", "> problem.schema.json"
    )
    return top


def _json(command: ArgumentParser | _MutuallyExclusiveGroup) -> None:
    command.add_argument(
        "--json", action="store_true", help="print JSON, with exact numbers as strings"
    )


def _formats(command: ArgumentParser, typeset: str) -> _MutuallyExclusiveGroup:
    formats = command.add_mutually_exclusive_group()
    _json(formats)
    formats.add_argument(
        "--latex",
        action="store_const",
        dest="export",
        const="latex",
        help=f"print LaTeX: {typeset}",
    )
    return formats


def _problem(command: ArgumentParser, default_learners: str, picture: str) -> None:
    command.add_argument("file", metavar="FILE", help="a problem file, or a .csv or .tsv table")
    command.add_argument(
        "--label", metavar="COLUMN", help="a table's column of labels (default: the last)"
    )
    command.add_argument(
        "--feature",
        action="append",
        metavar="COLUMN",
        help="a table's column to learn from; may be repeated (default: all the others)",
    )
    command.add_argument(
        "--text",
        action="append",
        metavar="COLUMN",
        help="a table's column to read as text, just as it is written; may be repeated",
    )
    header = command.add_mutually_exclusive_group()
    header.add_argument("--header", type=int, metavar="N", help="the line of a table's header")
    header.add_argument(
        "--no-header",
        dest="header",
        action="store_const",
        const=False,
        help="the table has no header: its first row is data",
    )
    command.add_argument(
        "--learner",
        action="append",
        metavar="NAME",
        help="bayes, gibbs, majority, anti-majority, memoriser, nearest, random, erm or "
        "one-inclusion on a class, one from the "
        f"file, or file.py:name; may be repeated (default: {default_learners}; on a table, "
        "majority and nearest)",
    )
    _at(command)
    _outputs(command, picture)


def _at(command: ArgumentParser) -> None:
    command.add_argument(
        "--at", action="append", metavar="NAME=VALUE", help="give a parameter a value"
    )


def _outputs(command: ArgumentParser, picture: str) -> None:
    command.add_argument(
        "--plot", metavar="FILE", help=f"draw {picture} to an .svg, .png or .pdf file"
    )
    _report(command)


def _report(command: ArgumentParser) -> None:
    command.add_argument(
        "--report", metavar="DIR", help="write a markdown page into DIR, or to a .md file"
    )


def _force(command: ArgumentParser) -> None:
    command.add_argument(
        "--force", action="store_true", help="insist on work that is estimated to be very long"
    )


def _jobs(command: ArgumentParser) -> None:
    command.add_argument(
        "--jobs",
        nargs="?",
        default="1",
        const="0",
        metavar="J",
        help="how many processes fit a scikit-learn estimator; alone, all cores",
    )


def _check(command: ArgumentParser) -> None:
    command.add_argument("claims", nargs="*", metavar="CLAIM", help="ids of claims (default: all)")
    command.add_argument(
        "--report", metavar="DIR", help="write markdown reports and certificates into DIR"
    )
    command.add_argument("--seed", default="0", metavar="N", help="the seed of the generated cases")
    command.add_argument(
        "--jobs", default="0", metavar="J", help="how many processes (default: all cores)"
    )
    command.add_argument(
        "--lean", action="store_true", help="have Lean check the proofs now, and ignore its record"
    )
    _json(command)


def _curve(command: ArgumentParser) -> None:
    _problem(command, "bayes, gibbs and the file's own", "the curves")
    command.add_argument(
        "--upto", metavar="M", help="the largest size (default: what takes a few seconds at most)"
    )
    command.add_argument("--from", dest="start", metavar="M", help="the first size (default 0)")
    command.add_argument("--size", metavar="M", help="only this size")
    command.add_argument(
        "--of",
        action="append",
        metavar="TERM",
        help='a term in m, such as "gibbs(m) - bayes(m)"; may be repeated',
    )
    command.add_argument(
        "--formula", action="store_true", help="also give closed forms in m, with limits and rates"
    )
    formats = _formats(command, "a table, and any formulas")
    formats.add_argument(
        "--csv", action="store_const", dest="export", const="csv", help="print CSV"
    )
    command.add_argument(
        "--engine", default="auto", metavar="NAME", help="auto, reference, or one of the fast paths"
    )
    command.add_argument("-v", "--verbose", action="store_true", help="say which engine runs")
    _force(command)
    _jobs(command)


def _spread(command: ArgumentParser) -> None:
    _problem(command, "bayes", "the distributions")
    command.add_argument("--size", required=True, metavar="M", help="the size of the training set")
    command.add_argument(
        "--over",
        metavar="WHAT",
        help="targets (default), training-sets (a table's default) or both",
    )
    command.add_argument(
        "--of",
        action="append",
        metavar="VARIABLE",
        help='a random variable in place of the cost, such as "risk(erm, m)"; may be repeated',
    )
    _jobs(command)
    _formats(command, "the tables")
    _force(command)


def _explain(command: ArgumentParser) -> None:
    _problem(
        command,
        "bayes, gibbs and the file's own",
        "the one-inclusion graph, or else the prior on the cube,",
    )
    command.add_argument(
        "--training",
        default="",
        metavar="PAIRS",
        help='input:label pairs, such as "0:1 2:0", or the numbers of rows, such as "1 4"',
    )
    _json(command)
    _force(command)


def _minimax(command: ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help="a problem file with the key hypotheses")
    command.add_argument("--size", required=True, metavar="M", help="the size of the training set")
    command.add_argument(
        "--proper", action="store_true", help="the learner must choose a word of the class"
    )
    command.add_argument("--certificate", metavar="FILE", help="write a certificate of the value")
    _at(command)
    _report(command)
    _formats(command, "a proposition, with the prior and the learner")
    _force(command)


def _search(command: ArgumentParser) -> None:
    what = command.add_mutually_exclusive_group(required=True)
    what.add_argument("file", nargs="?", metavar="FILE", help="a conjecture file")
    what.add_argument("--claim", metavar="ID", help="search a claim of the papers instead")
    command.add_argument(
        "--drop", metavar="HYPOTHESIS", help="with --claim: do without this hypothesis"
    )
    command.add_argument(
        "--seconds", metavar="S", help="the time limit (default 30, or none with --cases)"
    )
    command.add_argument(
        "--cases", metavar="N", help="a budget of cases, which makes the answer repeatable"
    )
    command.add_argument("--seed", default="0", metavar="N", help="the seed of the random methods")
    command.add_argument(
        "--jobs",
        nargs="?",
        default="1",
        const="0",
        metavar="J",
        help="how many processes; alone, all cores",
    )
    command.add_argument(
        "--learner",
        action="append",
        metavar="FILE.py:NAME",
        help="a learner in Python, which the claim calls NAME; may be repeated",
    )
    command.add_argument("--scheduler", metavar="ADDRESS", help="run on this dask cluster")
    command.add_argument("--out", metavar="FILE", help="write the counterexample as a problem file")
    command.add_argument(
        "--certificate", metavar="FILE", help="try for a proof, and write its certificate"
    )
    _outputs(command, "the counterexample's curves")
    _formats(command, "the verdict as a statement, with its scope and evidence")
