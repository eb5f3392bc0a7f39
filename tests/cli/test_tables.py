"""Tables as people have them, with the first command that a user would type."""

import subprocess
import sys
from fractions import Fraction

import pytest

from otsproof import Problem, curve
from otsproof.api import curve_job

FLOWERS = "5.1,3.5,red\n4.9,3.0,red\n6.0,2.9,blue\n6.3,3.3,blue\n5.5,3.1,red\n5.8,2.7,blue\n"
HEADER = "width,depth,colour\n"
FILES = {
    "no-header.csv": FLOWERS.replace("red", "1").replace("blue", "2"),
    "no-header.data": FLOWERS + "\n",
    "aligned.txt": "width  depth  colour\n " + FLOWERS.replace(",", "    ").replace("\n", "\n "),
    "thousands.csv": 'price,kind\n"1,200.50",a\n"1,150.00",a\n"2,300.25",b\n"2,100.00",b\n'
    '"1,700.75",a\n',
    "missing.csv": HEADER
    + FLOWERS.replace("6.0", ",3.4,red\n6.0").replace("5.8", "5.7,NA,blue\n5.8"),
    "word-among-numbers.csv": HEADER + FLOWERS.replace("6.0", "about 6"),
    "two-spellings.csv": "x,code\n0,01\n1,1\n3,9\n7,01\n15,1\n",
    "cp1252.csv": "width,colour\n5.1,grün\n4.9,grün\n6.0,blau\n6.3,blau\n",
    "shades.arff": "% made up\n@relation shades\n@attribute width numeric\n"
    "@attribute colour {red, blue}\n@data\n5.1,red\n4.9,red\n6.0,blue\n",
    "three-header-rows.tab": (HEADER + "c,c,d\n,,class\n" + FLOWERS).replace(",", "\t"),
    "problem.txt": "# a, b\ninputs = [1, 2\n",
}


@pytest.fixture
def nearest(cli, tmp_path):
    def run(name, *flags):
        (tmp_path / name).write_bytes(FILES[name].encode("cp1252"))
        return cli("curve", name, "--learner", "nearest", "--json", *flags)

    return run


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("no-header.csv", "1/6"),
        ("no-header.data", "1/6"),
        ("aligned.txt", "1/6"),
        ("thousands.csv", "1/5"),
    ],
)
def test_a_file_with_one_reading_needs_no_flag(nearest, name, error):
    assert nearest(name).json["curves"]["nearest"][-1] == error


@pytest.mark.filterwarnings("ignore:.*dropped")
@pytest.mark.parametrize(
    ("name", "cause", "flags", "error"),
    [
        ("missing.csv", "line 4", "--missing drop", "1/6"),
        ("word-among-numbers.csv", "'about 6'", "--text width", "7/12"),
        ("two-spellings.csv", "'01'", "--text code", "1"),
        ("cp1252.csv", "UTF-8", "--encoding cp1252", "0"),
    ],
)
def test_a_refusal_is_one_line_with_the_cause_and_the_flag(nearest, name, cause, flags, error):
    refused = nearest(name)
    assert refused.status == 2 and refused.err.count("\n") == 1
    assert cause in refused.err and flags.split()[0] in refused.err
    assert nearest(name, *flags.split()).json["curves"]["nearest"][-1] == error


def test_dropped_rows_are_named(nearest):
    with pytest.warns(UserWarning, match="dropped 2 of 8 rows for a missing value: line 4, line 8"):
        nearest("missing.csv", "--missing", "drop")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("shades.arff", ["ARFF", "data frame"]),
        ("three-header-rows.tab", ["Orange", "data frame"]),
        ("problem.txt", ["not valid TOML"]),
    ],
)
def test_another_format_is_named(nearest, name, said):
    assert all(words in nearest(name).err for words in said)


def test_each_key_of_data_is_a_flag(cli, tmp_path):
    (tmp_path / "t.csv").write_text("a:b\nx:n:y\n1,5:2:u\n1,5:1:v\n2:3:v\n")
    flags = ["t.csv", "--json", "--header", 2, "--delimiter", ":", "--decimal", ","]
    keys = 'data = { file = "t.csv", header = 2, delimiter = ":", decimal = ",", count = "n" }'
    counted = cli("curve", *flags, "--count", "n").json
    assert counted == cli("curve", "in.toml", "--json", file=keys).json
    assert counted["curves"]["bayes"][0] == "1/6"
    assert cli("curve", *flags, "--merge", "--feature", "x").json["curves"]["bayes"][0] == "1/3"


def test_an_escape_character_and_thousands(tmp_path):
    (tmp_path / "t.csv").write_text('x,y\n1,"a \\"b\\", c"\n2,"d \\"e\\""\n3,C:\\dir\n')
    assert Problem.load(tmp_path / "t.csv").labels == ("C:\\dir", 'a "b", c', 'd "e"')
    (tmp_path / "t.csv").write_text("x;y\n1.200,5;a\n1.300;b\n")
    assert Problem.load(tmp_path / "t.csv").inputs == ((Fraction(2401, 2),), (1300,))


@pytest.mark.parametrize(
    ("name", "cells", "hinted"),
    [("k", "1 2 4 5 8", True), ("PlotID", "70 3 512 9 44", True), ("x", "70 3 512 9 44", False)],
)
def test_an_id_with_gaps_gets_a_hint(cli, tmp_path, name, cells, hinted):
    (tmp_path / "t.csv").write_text(f"{name},y\n" + "".join(f"{c},a\n" for c in cells.split()))
    assert ("is it an id?" in cli("curve", "t.csv").out) is hinted


def test_warnings_of_one_kind_are_one_line(tmp_path):
    (tmp_path / "t.csv").write_text(FLOWERS)
    (tmp_path / "noisy.py").write_text(
        "import warnings\ndef f(d, q):\n    warnings.warn(f'slow\\non {d}')\n    return 'red'\n"
    )
    command = [sys.executable, "-m", "otsproof", "curve", "t.csv", "--size=1"]
    done = subprocess.run([*command, "--learner=noisy.py:f"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0
    assert done.stderr.startswith(b"otsproof: warning: slow on") and done.stderr.count(b"\n") == 1


def test_the_default_sizes(cli, tmp_path, monkeypatch):
    rows = "".join(f"{i * i % 101},{'abcd'[i % 7 % 4]}\n" for i in range(60))
    (tmp_path / "t.csv").write_text("x,y\n" + rows)
    found = cli("curve", "t.csv", "--json").json
    sizes, whole = found["sizes"], cli("curve", "t.csv", "--upto", 59, "--json").json["curves"]
    assert (len(sizes), sizes[0], sizes[-1]) == (20, 1, 59)
    assert found["curves"] == {name: [each[m] for m in sizes] for name, each in whole.items()}
    assert "\n59 " in cli("curve", "t.csv", "--plot", "c.svg").out
    problem = Problem.load(tmp_path / "t.csv")
    assert list(curve(problem, "nearest").sizes) == list(range(60))
    monkeypatch.setattr(curve_job, "QUICK_SECONDS", 0)
    spaced = curve(problem, "nearest")
    assert spaced[-1] == spaced[59] == Fraction(whole["nearest"][59]) and len(spaced[:]) == 20
    with pytest.raises(IndexError, match="skips size 1"):
        spaced[1]


def test_a_slow_default_curve_keeps_its_ends(cli, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{i},{i % 9}.5\n" for i in range(90)))
    done = cli("curve", "t.csv", "--loss", "absolute", "--json")
    assert done.json["sizes"] == [1, 89] and "Left out the sizes 5, 10" in done.err
