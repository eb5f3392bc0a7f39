"""Run every entry of the gallery, and write its page, pictures and certificates, and an index.

Usage: python examples/gallery/build.py [DIR]

An entry is one file beside this one. Its opening comment, or its docstring, is a title and then a
paragraph for each of FIELDS.

- NAME.toml is a problem or a conjecture. Its comment ends with commands, each on a line that starts
  with `$ otsproof`, and the page has their reports. In its Result, {TERM} is the term's value on
  the problem, or on the counterexample; {~TERM} is that rounded; and {1/scope} is a field of the
  first command's JSON.
- NAME.py is a script. The page has what it prints, and its variable `figure` if there is one. In
  its Result, {name} and {~name} are its variables.
"""

import argparse
import io
import json
import re
import runpy
import shlex
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from functools import reduce
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import matplotlib

from otsproof import Problem, curve

HERE = Path(__file__).resolve().parent
MARK = "<!-- Written by examples/gallery/build.py. Edits are lost when it is run again. -->"
FIELDS = ["Topic", "Source", "Opened", "Claim", "Set-up", "Result"]
TOPICS = [
    "Off the training set",
    "PAC bounds",
    "Optimal learners",
    "Cross-validation",
    "Bayes and information",
    "Monotonicity",
    "Nearest neighbours and known values",
]

INTRODUCTION = """\
# Gallery

{entries} results from the literature, each illustrated exactly on a small problem through the
public interface. {certified} have a certificate, which `otsproof verify` checks. An entry is one
file in [examples/gallery](../../examples/gallery), with its source, claim and set-up.

A claim is in our words, and only as well founded as "Opened" says. The results are ours, not the
source's. A [verdict](../../docs/conjectures.md#verdicts) is on the entry's own conjecture, in the
scope that its page states. So `proved` is no proof of the source's theorem, and `refuted` is no
objection to it: it marks a counterexample that illustrates the claim.

| Opened | Means |
| --- | --- |
| Yes | We read the passage that makes the claim |
| In part | We read some of the source, most often its abstract, and perhaps not the claim itself |
| No | We have the claim, and the reference, second-hand or from memory |"""

CONVENTIONS = """\
Unless the set-up says otherwise: two labels, zero-one loss, no noise, uniform sampling, m
independent draws, ties split evenly, and a test point off the training set."""

REBUILDING = """\
`python examples/gallery/build.py` writes these pages, and its docstring says how to add one. See
also the [common mistakes](../../docs/mistakes.md) and the
[notebook for a class](../../examples/no-free-lunch.ipynb)."""


@dataclass
class Entry:
    path: Path
    words: dict[str, str]
    outputs: list[dict]
    """Each command's JSON, or the script's variables."""
    blocks: list[str]
    """The page's account of the run."""
    files: dict[str, bytes]
    """Pictures and certificates."""

    @property
    def certificates(self):
        return [name for name in self.files if name.endswith(".json")]

    @property
    def verdict(self):
        verdicts = [f"`{output['verdict']}`" for output in self.outputs if "verdict" in output]
        return ", ".join(verdicts + [f"[certificate]({name})" for name in self.certificates])

    @property
    def result(self):
        return re.sub(r"\{(~?)(.+?)\}", self.filled, self.words["Result"])

    def filled(self, field):
        rounded, name = field.groups()
        value = self.value(name)
        values = value if isinstance(value, list) else [value]
        texts = (f"{float(each):.4g}" if rounded else str(each) for each in values)
        return ", ".join(texts).replace("-", "−").replace("*", r"\*")

    def value(self, name):
        if self.path.suffix == ".py":
            return self.outputs[0][name]
        if re.fullmatch(r"\d(/[\w-]+)+", name):
            number, *keys = name.split("/")
            return reduce(dict.__getitem__, keys, self.outputs[int(number) - 1])
        keys = self.outputs[0].get("counterexample")
        return curve(Problem(**keys) if keys else Problem.load(self.path), of=name, upto=0)[0]


def words_of(text):
    title, *paragraphs = (" ".join(part.split()) for part in text.strip().split("\n\n"))
    words = dict(paragraph.split(": ", 1) for paragraph in paragraphs)
    if list(words) != FIELDS or words["Topic"] not in TOPICS:
        raise ValueError(f"{title}: needs the paragraphs {FIELDS}, and a topic among {TOPICS}")
    return words | {"Title": title}


def fenced(language, text):
    return f"```{language}\n{text.strip()}\n```"


def otsproof(*arguments):
    """The JSON of `python -m otsproof`, run in this process to spare the imports."""
    with (
        patch("sys.argv", ["otsproof", *arguments, "--json"]),
        redirect_stdout(io.StringIO()) as printed,
        redirect_stderr(io.StringIO()) as said,
        suppress(SystemExit),
    ):
        runpy.run_module("otsproof", run_name="__main__")
    if not printed.getvalue() or "otsproof: " in said.getvalue():
        raise RuntimeError(f"otsproof {shlex.join(arguments)}: {said.getvalue()}")
    return json.loads(printed.getvalue())


def run_file(path):
    lines = path.read_text("utf-8").splitlines()
    comment = [line[2:] for line in takewhile(lambda line: line.startswith("#"), lines)]
    text, *commands = "\n".join(comment).split("\n$ ")
    outputs, blocks = [], [fenced("toml", "\n".join(lines[len(comment) :]))]
    shutil.copy(path, ".")
    for number, command in enumerate(commands, 1):
        page = Path(f"{path.stem}-{number}.md")
        outputs.append(
            otsproof(*shlex.split(command.replace("\\\n", ""))[1:], "--report", page.name)
        )
        # A report opens with its title, and often with the problem, which the page already has.
        report = re.sub(
            r"(?s)\A.*?^# .*?\n\n(```toml.*?```)?", "", page.read_text("utf-8"), flags=re.M
        )
        blocks += [fenced("console", f"$ {command}"), report.strip().replace("\n## ", "\n### ")]
    for certificate in sorted(Path().glob("*.json")):
        (found,) = otsproof("verify", certificate.name)["certificates"]
        if not found["valid"]:
            raise RuntimeError(f"{certificate}: {found['reason']}")
        said = f"$ otsproof verify {certificate}\n{certificate}: valid. {found['statement']}"
        blocks += [f"## [The certificate]({certificate})", fenced("console", said)]
    return words_of(text), outputs, blocks


def run_script(path):
    with redirect_stdout(io.StringIO()) as printed:
        variables = runpy.run_path(str(path))
    code = path.read_text("utf-8").split('"""', 2)[2]
    blocks = [
        fenced("python", code),
        fenced("console", f"$ python {path.name}\n{printed.getvalue()}"),
    ]
    if "figure" in variables:
        with matplotlib.rc_context({"svg.hashsalt": path.stem}):
            metadata = {"Date": None, "Creator": None}
            variables["figure"].savefig(f"{path.stem}.svg", metadata=metadata, bbox_inches="tight")
        blocks.append(f"![The curves]({path.stem}.svg)")
    return words_of(variables["__doc__"]), [variables], blocks


def run(path):
    with TemporaryDirectory() as scratch, chdir(scratch):
        found = (run_script if path.suffix == ".py" else run_file)(path)
        kept = [file for file in sorted(Path().iterdir()) if file.suffix in (".svg", ".json")]
        return Entry(path, *found, {file.name: file.read_bytes() for file in kept})


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", r"\|") for c in line) + " |" for line in lines
    )


def page(entry):
    words, name = entry.words, entry.path.name
    return [
        f"# {words['Title']}",
        f"**Source.** {words['Source']}",
        f"**Opened?** {words['Opened']}",
        table(["The claim, as we have it", "Our result"], [[words["Claim"], entry.result]]),
        "## Set-up",
        words["Set-up"],
        CONVENTIONS,
        "## The run",
        f"This is [{name}](../../examples/gallery/{name}), run in its own folder.",
        *entry.blocks,
        "Back to [the gallery](README.md).",
    ]


def index(entries):
    certified = sum(bool(entry.certificates) for entry in entries)
    blocks = [INTRODUCTION.format(entries=len(entries), certified=certified)]
    header = [
        "Page and source",
        "The claim, as we have it",
        "Our result",
        "Our conjecture",
        "Opened",
    ]
    for topic in TOPICS:
        rows = [
            [
                f"[{words['Title']}]({entry.path.stem}.md): {words['Source'].split(')')[0]})",
                words["Claim"],
                entry.result,
                entry.verdict,
                words["Opened"],
            ]
            for entry in entries
            if (words := entry.words)["Topic"] == topic
        ]
        blocks += [f"## {topic}", table(header, rows)]
    return [*blocks, REBUILDING]


def paths():
    found = [*HERE.glob("*.toml"), *HERE.glob("*.py")]
    return sorted(path for path in found if path.name != "build.py")


def write(entries, folder):
    folder.mkdir(parents=True, exist_ok=True)
    pages = {entry.path.stem: page(entry) for entry in entries} | {"README": index(entries)}
    for name, blocks in pages.items():
        (folder / f"{name}.md").write_text(
            "\n\n".join([MARK, *blocks]) + "\n", "utf-8", newline="\n"
        )
    for entry in entries:
        for name, content in entry.files.items():
            (folder / name).write_bytes(content)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default = HERE.parents[1] / "reports" / "gallery"
    parser.add_argument("folder", metavar="DIR", nargs="?", type=Path, default=default)
    folder = parser.parse_args().folder
    matplotlib.rcdefaults()
    write([run(path) for path in paths()], folder)
