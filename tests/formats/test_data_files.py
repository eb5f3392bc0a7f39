"""Reading a table: as people save it, and what is said when it cannot be read."""

import pickle
from fractions import Fraction

import pytest

from otsproof import Conjecture, InputError, LimitError, Problem, falsify

ROWS = [
    ["height", "soil", "note", "grows"],
    ["1.5", "clay", "dry, shaded", "no"],
    ["2.25", "sand", "open", "yes"],
    ["0.75", "clay", "open", "no"],
    ["3", "loam", "it's wet", "yes"],
]
HEIGHTS = [Fraction(3, 2), Fraction(9, 4), Fraction(3, 4), 3]


def saved(delimiter=",", end="\n", quote_all=False, point="."):
    def cell(text):
        text = text.replace(".", point)
        return f'"{text}"' if quote_all or (delimiter.strip() == "," and "," in text) else text

    return "".join(delimiter.join(map(cell, row)) + end for row in ROWS)


CLEAN = saved()


@pytest.fixture
def read(tmp_path):
    def load(text, /, **keys):
        (tmp_path / "t.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        return Problem(data={"file": tmp_path / "t.csv", **keys})

    return load


def test_a_clean_file(read):
    problem = read(CLEAN)
    assert problem.inputs == tuple((h, *r[1:3]) for h, r in zip(HEIGHTS, ROWS[1:], strict=True))
    assert problem.labels == ("no", "yes")


AS_SAVED = {
    "semicolons": saved(";"),
    "tabs": saved("\t"),
    "decimal commas": saved(";", point=","),
    "decimal commas and tabs": saved("\t", point=","),
    "quotes": saved(quote_all=True),
    "spaces after": saved(", "),
    "spaces around quotes": saved(" , ", quote_all=True),
    "byte-order mark": "\ufeff" + saved(quote_all=True),
    "crlf": saved(end="\r\n"),
    "cr": saved(end="\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2).rstrip(),
    "empty rows": "\n" + saved(end="\n\n") + " \n,,,\n",
    "trailing delimiter": saved(end=",\n"),
    "title": "Plants of 2020\n" + CLEAN,
    "title from a spreadsheet": "Plants,,,\n,,,\n" + CLEAN,
    "all at once": "\ufeffPlants, as measured\r\n\r\n" + saved(";", "\r\n", point=","),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AS_SAVED)
def test_a_file_as_people_save_it(read, name):
    assert read(AS_SAVED[name]) == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "cause", "keys", "numbers"),
    [
        ("x;y\n1,200;a\n30;b\n", "line 2.*data.decimal", {"decimal": "."}, [1200, 30]),
        ("x;y\n1,200;a\n30;b\n", "line 2.*data.decimal", {"decimal": ","}, [Fraction(6, 5), 30]),
        ("x;y\n1.200;a\n0,5;b\n", "line 3.*line 2.*data.decimal", {"decimal": ","}, [1200, 0.5]),
        ('x,y\n"1,5",a\n2,b\n', "line 2.*data.decimal", {"decimal": ","}, [1.5, 2]),
        ("Made, 2020\nx,z,y\n1,5,a\n2,5,b\n", "ragged.*data.header", {"header": 2}, [1, 2]),
        ("1,1,a\n2,3,b\n", "--header 1 or --no-header", {"header": False}, [1, 2]),
        ("0,1,2\n7,1,2\n8,5,1\n", "header or a row", {"header": 1}, [7, 8]),
        ("2019,2020,y\n7,1,a\n8,5,b\n", "header or a row", {"label": "y"}, [7, 8]),
        ("7,tall,a\n8,2,a\n9,3,b\n", "header or a row", {"header": False, "text": 2}, [7, 8, 9]),
        (
            "x, g;y, g\n1,9;1,1\n7,6;1,6\n",
            "data.delimiter",
            {"delimiter": ";"},
            [Fraction("1.9"), Fraction("7.6")],
        ),
        ("x y\n1 a\n2 b\n", "--delimiter", {"delimiter": " "}, [1, 2]),
        ("x y\n1,5 a\n2,5 a\n", "--delimiter", {"delimiter": "space"}, [1.5, 2.5]),
        ("x:y\n1:a\n2:b\n", "--delimiter", {"delimiter": ":"}, [1, 2]),
        (
            'x z\tname\n1  7\t"a b"\n2  8\t"c"\n',
            "--delimiter space",
            {"delimiter": "space"},
            [1, 2],
        ),
        ("x\ty\n1\ta\n2\t\tb\n", "ragged.*--delimiter space", {"delimiter": "Space"}, [1, 2]),
        ("x,y\n1,a\n?,a\n2,?\n3,b\n", "--missing drop", {"missing": "drop"}, [1, 3]),
        ("x,y\n1,ü\n2,a\n".encode("utf-16"), "--encoding", {"encoding": "utf-16"}, [1, 2]),
        ("x,,y\n7,0,a\n8,1,b\n", "column 2 has no.*features", {"features": ["X"]}, [7, 8]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*dropped")
def test_an_ambiguous_file_names_the_key_that_settles_it(read, text, cause, keys, numbers):
    with pytest.raises(InputError, match=cause):
        read(text)
    assert [row[0] for row in read(text, **keys).inputs] == numbers


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        ("T\n\nx,y\n1,a\n\n,b\n", {}, "line 6, column 'x': the value is missing"),
        ('x,y\n1,"a\nb"\nNA,b\n', {}, r"line 4, column 'x': the value is missing \('NA'\)"),
        ("x,y\n1,a\n2,\n", {}, "line 3, column 'y': the value is missing"),
        (CLEAN + "1,clay,no\n", {}, "line 6: .* ragged row: it has 3 cells, but line 1 has 4"),
        (CLEAN + "1,clay,a,no,no\n", {}, "line 6: .* ragged row: it has 5 cells"),
        ('x,y\n1,a\n2,"b\n3,a\n', {}, "line 3: a quote is opened"),
        (CLEAN, {"label": "grow"}, "label: line 1 has no column 'grow'; did you mean grows"),
        (CLEAN, {"features": ["soil", "grows"]}, "'grows' is used twice"),
        (CLEAN, {"count": "soil"}, "line 2, column 'soil': a count must be a number"),
        ("x,n,y\n1,2,a\n2,-1,b\n", {"count": "n"}, "line 3, column 'n': a count"),
        ("x,n,y\n1,0,a\n", {"count": "n"}, "no number above 0"),
        ("x,y\n1/0,a\n", {}, "line 2, column 'x': '1/0' divides by zero"),
        (CLEAN, {"header": 9}, "no row starts on line 9"),
        (CLEAN, {"delimiter": ";;"}, "must be one character"),
        (CLEAN, {"rows": [[1, 2]]}, "either file or rows"),
        (CLEAN, {"lable": "soil"}, "did you mean label"),
        ("x,y\n", {}, "no row below the header"),
        (" \n", {}, "is empty"),
        (CLEAN, {"encoding": "latin-99"}, "no text encoding 'latin-99'"),
        (CLEAN, {"encoding": "zip"}, "no text encoding 'zip'"),
        ("x,y\n,a\n1,\n", {"missing": "drop"}, "every row lacks a value"),
        ("@relation r\n@attribute x real\n@data\n1,a\n", {}, "ARFF"),
        (CLEAN, {"regression": True}, "regression needs labels that are numbers"),
        (CLEAN.encode("utf-16"), {}, "save it as UTF-8"),
    ],
)
def test_what_is_wrong_is_named_with_its_line(read, text, keys, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **keys)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0.5,7,1\n2.5,3,2\n4,1,1\n", 3),
        ("1,a\n2,b\n3,a\n", 3),
        ("9,4,0\n2,3,1\n", 2),
        ("Title\nred,yes\nred,no\nblue,yes\n", 3),
        ("colour,sweet\nred,no\nblue,yes\n", 2),
        ("0,1,label\n0.5,3,1\n2,4,0\n", 2),
    ],
)
def test_a_first_row_that_is_plainly_data_is_data(read, text, rows):
    assert len(read(text).inputs) == rows


def test_the_flags_for_the_header(cli, tmp_path):
    (tmp_path / "t.csv").write_text("1,2\n4,2\n9,1\n11,1\n")
    assert "--no-header" in cli("curve", "t.csv").err
    every_row = cli("curve", "t.csv", "--no-header", "--json").json
    assert every_row["curves"]["nearest"][-1] == "0"
    assert cli("curve", "t.csv", "--header", 1, "--json").json["curves"]["nearest"][-1] == "1/3"


@pytest.mark.parametrize(
    ("text", "column", "cell", "values"),
    [
        ("x;y\n1,5;a\ntall;b\n2;a\n", "x", "line 3.*'tall' is not a number", "1,5 tall 2"),
        ("x,y\n1,a\ninf,b\n", "x", "line 3.*'inf' is not a number", "1 inf"),
        ("x,y\nred,a\n?,b\n", "x", r"line 3.*'\?' may be a missing value", "red ?"),
        ("x,y\n1,yes\n2,Yes\n", "y", "line 3.*'Yes' and 'yes'", "Yes yes"),
        ("x,y\n1,7\n2,007\n", "y", "line 3.*'007' and '7' may be one class or two", "007 7"),
    ],
)
def test_a_cell_with_two_readings_stops_until_it_is_text(
    read, tmp_path, text, column, cell, values
):
    with pytest.raises(InputError, match=f"{cell}.*--text {column} "):
        read(text)
    problem = read(text, text=column)
    found = problem.labels if column == "y" else [x for (x,) in problem.inputs]
    assert list(found) == values.split()
    problem.save(tmp_path / "p.toml")
    assert Problem.load(tmp_path / "p.toml") == problem


def test_spellings_of_one_number_that_need_no_question(read, tmp_path):
    assert read("x,y\n3.1,1\n3.10,1.0\n2,+1\n1,.5\n1,0.5\n").labels == (Fraction(1, 2), 1)
    (tmp_path / "t.csv").write_text("x,y\n1,2.5\n2,2.50\n")
    with pytest.raises(InputError, match=r"'2\.50' and '2\.5' may be one class or two"):
        Problem.load(tmp_path / "t.csv", loss="zero-one")
    keys = {"data": {"file": tmp_path / "t.csv"}}
    assert Problem(**keys).labels == (Fraction(5, 2),)
    assert falsify(Conjecture(**keys, claim="r == 1"), cases=1).verdict != "refuted"


def test_the_flag_text_adds_to_the_key(cli, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,04\n2,4\n5,04\n")
    assert cli("curve", "t.csv", "--text", "y", "--json").json["curves"]["nearest"][1] == "1"
    keyed = 'data = { file = "t.csv", text = "y" }'
    read = cli("curve", "in.toml", "--text", "x", "--json", file=keyed).json["data"]
    assert read["labels"] == ["04", "4"] and read["features"] == {"x": "text"}


@pytest.mark.filterwarnings("error")
def test_rows_that_an_earlier_release_saved_keep_their_meaning():
    rows = [["1.5", "1/2", "Yes"], ["tall", "3/2", "yes"], ["?", "1/4", "yes"]]
    problem = Problem(data={"columns": ["a", "b", "y"], "label": "y", "rows": rows})
    assert problem.inputs[0] == ("1.5", Fraction(1, 2)) and problem.labels == ("Yes", "yes")


def test_limits(read):
    many = "x,y\n" + "1,a\n2,b\n" * 5001
    with pytest.raises(LimitError, match="at most 10,000 rows"):
        read(many)
    assert len(read(many, merge=True).inputs) == 2
    with pytest.raises(LimitError, match="'y' has 251 values"):
        read("x,y\n" + "".join(f"1,{y}\n" for y in range(251)))
    with pytest.raises(LimitError, match="1,000,000 cells"):
        read("x,y\n" + ("," * 999 + "\n") * 1001, delimiter=",")


@pytest.mark.parametrize("keys", [{}, {"merge": True}, {"count": "height", "label": "soil"}])
def test_a_saved_problem_holds_its_rows(read, tmp_path, keys):
    problem = read(CLEAN + '3,"say ""é"" \\",😀,no\n', **keys).replace(noise=0.1)
    (tmp_path / "t.csv").unlink()
    problem.save(tmp_path / "p.toml")
    assert Problem.load(tmp_path / "p.toml") == pickle.loads(pickle.dumps(problem)) == problem


def test_the_path_is_relative_to_the_problem_file(cli, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "t.csv").write_text(CLEAN)
    (tmp_path / "sub" / "p.toml").write_text('data = { file = "t.csv" }')
    (tmp_path / "sub" / "c.toml").write_text('Data = { File = "t.csv" }\nclaim = "n == 4"')
    assert cli("curve", "sub/p.toml", "--json").json == cli("curve", "sub/t.csv", "--json").json
    assert cli("search", "sub/c.toml", "--cases", 1).status == 0


def test_what_was_read_is_said(cli, tmp_path):
    (tmp_path / "t.csv").write_text("id,x,y\n1,1,a\n2,2.5,b\n3,tall,a\n4,2,a\n")
    table = ["t.csv", "--text", "x"]
    shown = [cli(command, *table).out for command in ("curve", "explain")]
    shown += [cli("spread", *table, "--size", 1).out, cli("curve", *table, "--csv").err]
    found = cli("curve", *table, "--label", "X", "--json").json["data"]
    for text in shown:
        assert "4 rows. The label is y: a (3 rows), b (1 row)." in text
        assert "is it an id?" in text and "4: 1, 2, 2.5, tall" in text
    assert found["label"] == "x" and found["features"] == {"id": "number", "y": "text"}


def test_columns_are_left_out_by_a_flag_and_an_index_by_itself(cli, tmp_path):
    (tmp_path / "plain.csv").write_text("x,y\n5,a\n1,b\n4,a\n2,b\n")
    (tmp_path / "id.csv").write_text("id,x,y\n0,5,a\n1,1,b\n2,4,a\n3,2,b\n")
    (tmp_path / "frame.csv").write_text(",x,y\n0,5,a\n1,1,b\n2,4,a\n3,2,b\n")
    assert "name the others with --feature" in cli("curve", "id.csv").out
    chosen = cli("curve", "id.csv", "--feature", "x", "--json").json
    assert chosen == cli("curve", "plain.csv", "--json").json
    with pytest.warns(UserWarning, match="left out as the rows' index"):
        assert Problem.load("frame.csv") == Problem.load("plain.csv")
    assert cli("spread", "plain.csv", "--size", 1, "--force").status == 0
