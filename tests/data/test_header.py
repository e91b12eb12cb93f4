"""The rule that finds the header gives the same answer for text and for workbooks."""

import csv
from pathlib import Path

import openpyxl
import pytest

import gdviz
from gdviz.report import listening
from tests.support import gdviz_command, strict_json

BODY = "1.5,2.5,a\n2.5,0.1,b\n1.2,2.2,a\n2.9,3.6,b\n"
NAMES, NUMBERS = ["x", "y", "kind"], ["1", "2", "3"]


@pytest.fixture(params=["t.csv", "t.xlsx"])
def written(request):
    def write(text):
        Path("t.csv").write_text(text, encoding="utf-8")
        book = openpyxl.Workbook()
        for row in csv.reader(text.splitlines(keepends=True)):
            book.active.append([float(cell) if cell.replace(".", "").isdecimal() else cell or None for cell in row])
        book.save("t.xlsx")
        return request.param

    return write


@pytest.mark.parametrize(
    ("top", "names", "rows", "said"),
    [
        ("x,y,kind\n", NAMES, 4, ""),
        ("", NUMBERS, 4, ""),
        ("x,y,kind\nNA,NA,a\n", NAMES, 5, ""),
        ("x,y,kind\n,,rare\n", NAMES, 5, ""),
        ("?,?,a\n", NUMBERS, 5, ""),
        ("NA,NA,bird\n", NUMBERS, 5, ""),
        ("?,?,bird\n", NUMBERS, 5, ""),
        ("Author,Ann,Lab 3\nExported,today,v2\nx,y,kind\n", NAMES, 4, '("x, y, kind") is taken for the header'),
        ("Author,Ann,Lab\nx,y,kind\ncm,kg,text\n", NAMES, 4, "If it holds units"),
        ("1.5,,\n", NUMBERS, 5, ""),
        ("1,2,a\n", NUMBERS, 5, ""),
        ("0.5,3.1,rare\n", NUMBERS, 5, ""),
        ("x,y,kind\n0,1,2\n", NAMES, 5, ""),
        ("x,y,kind\ncm,kg,text\n", NAMES, 4, '"cm, kg, text") seems to hold units'),
        ("x,y,kind\n[m2],,\n", NAMES, 4, "units"),
        ("A title\n\nx,y,kind\n厘米,千克,-\n", NAMES, 4, "units"),
        ("A title,,\n", NUMBERS, 4, "taken for a title"),
        ("# made by me, today, at home\nx,y,kind\n", NAMES, 4, ""),
        ("Exported by,me\nRows,4\nx,y,kind\n", NAMES, 4, ""),
        ("Spring,Kyoto,second batch\n\nx,y,kind\n", NAMES, 4, ""),
        ("size,size,\nx,y,kind\n", NAMES, 4, ""),
        ('"petal\nlength","petal\nwidth",kind\n', ["petal length", "petal width", "kind"], 4, ""),
        ("0,1,2\n", ["0", "1", "2"], 4, "column_names=False"),
        ("2019,2020,kind\n", ["2019", "2020", "kind"], 4, "column_names=False"),
        ("x,2020,kind\n", ["x", "2020", "kind"], 4, "column_names=False"),
    ],
)
def test_what_stands_above_the_data(written, top, names, rows, said):
    with listening() as notes:
        table = gdviz.load(written(top + BODY))
    assert (list(table), len(table)) == (names, rows)
    assert said in notes[0] if said else not notes


@pytest.mark.parametrize("first", ["6,about 5.6", "low,oops", "rare,5.6 or so"])
def test_a_word_in_the_first_row_is_refused_with_its_row(written, first):
    grades = [first.split(",")[0].replace("rare", "low"), "7" if first[0] == "6" else "high"]
    body = "".join(f"{grades[i % 2]},{i}.5\n" for i in range(8))
    with pytest.raises(gdviz.InputError, match=r"row 1 \(line 2\): .* is not a number"):
        gdviz.boundary(written(f"label,prediction\n{first}\n{body}"))


@pytest.mark.parametrize(
    "text",
    [
        "6,about 5.6\n6,5.5\n7,6.5\n",
        "450,550,kind\n" + BODY,
        "450.5,550.5,kind\n" + BODY,
        "kind,2020,2010\na,1500,2500\nb,2500,100\na,1200,2200\nb,2900,3600\n",
        "place,2019,2020\nOslo,15,70\nRome,34,81\n",
        "4.5,5.2,6.1,kind\n" + "".join(f"0.{i},0.1,0.2,a\n" for i in range(3)),
    ],
)
def test_what_cannot_be_known_is_asked_and_the_flag_settles_it(written, text):
    path, lines = written(text), text.splitlines()
    with pytest.raises(gdviz.InputError, match=r"Line 1 .* column_names=True or False"):
        gdviz.load(path)
    assert list(gdviz.load(path, column_names=True)) == lines[0].split(",")
    assert len(gdviz.load(path, column_names="no")) == len(lines)


def test_the_flag_overrides_the_rule_in_the_command():
    Path("t.csv").write_text("0,1,2\n1.5,2.5,1\n2.5,0.1,2\n1.2,2.2,1\n2.9,3.6,2\n", encoding="utf-8")
    for flags, rows in ([], 4), (["--column-names", "no"], 5):
        result = gdviz_command("boundary", "t.csv", "--steps", 1, "--json", "-o", "out.csv", *flags)
        assert strict_json(result.stdout)["rows"] == rows
    with pytest.raises(gdviz.InputError, match="must be yes or no"):
        gdviz.load("t.csv", column_names="maybe")
