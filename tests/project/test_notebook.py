"""The notebook for a class runs, shows its tables and pictures, and is committed with them."""

import base64
import re

import nbformat
import pytest

from examples.run_notebook import NOTEBOOK, executed

PNG = b"\x89PNG"


def outputs(notebook):
    return {cell.source: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """What each code cell displays, by its source. A last cell is added that calls `.plot()`."""
    folder, notebook = tmp_path_factory.mktemp("class"), nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("curves(anything, upto=1).plot()"))
    found = outputs(executed(notebook, folder))
    assert list(folder.iterdir()) == []
    return found


def displayed(shown, code, kind="text/html"):
    """The one output of the one cell that holds this code."""
    ((output,),) = (outputs for source, outputs in shown.items() if code in source)
    return output.data[kind]


def column(html, number):
    rows = [re.findall("<td>(.*?)</td>", row) for row in html.split("<tr>")]
    return [row[number] for row in rows if row]


@pytest.mark.slow
def test_every_result_is_a_table_with_a_picture(shown):
    calls = re.compile(r"\b(curves|spread|explain|falsify)\(")
    cells = [source for source in shown if calls.search(source) and ".plot()" not in source]
    assert len(cells) == 9
    for source in cells:
        html = displayed(shown, source)
        (picture,) = re.findall('<img [^>]*src="data:image/png;base64,([^"]+)"', html)
        assert "<table>" in html
        assert base64.b64decode(picture).startswith(PNG)


@pytest.mark.slow
def test_the_tables_say_what_the_text_says(shown):
    assert column(displayed(shown, "def mine"), 1) == ["1/2"] * 4
    assert column(displayed(shown, "[memoriser, random]"), 1)[:4] == [
        "1/2",
        "3/8",
        "9/32",
        "27/128",
    ]
    assert "<td>majority</td><td>anti-majority</td><td>5/8 " in displayed(shown, "spread(")
    search = displayed(shown, "falsify(")
    assert "Verdict: refuted" in search
    assert "sampling = [2, 1]" in search
    assert re.findall(r"&quot;(\d+)&quot; = 1", search) == ["00", "01"]


@pytest.mark.slow
def test_a_figure_shows_itself(shown):
    assert base64.b64decode(displayed(shown, ".plot()", "image/png")).startswith(PNG)


@pytest.mark.slow
def test_it_is_committed_with_its_current_outputs(shown):
    """The pictures' pixels depend on matplotlib's version, so only their captions are compared."""

    def words(cell):
        return re.sub('base64,[^"]+', "", "".join(output.data["text/html"] for output in cell))

    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbformat.validate(notebook)
    assert notebook.metadata.language_info == {"name": "python"}
    assert not any(cell.metadata for cell in notebook.cells)
    for source, cell in outputs(notebook).items():
        assert words(cell) == words(shown[source]), "run python examples/run_notebook.py"
