"""Any table, written in any form, reads back the same."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gdviz
from gdviz.options import limits
from tests.support import SHARED, needs_shared

WORDS = {
    "ascii": (["length", "Body Mass", "x.1", "width_cm", "kind"], ["None", "big one", "NA", "c"]),
    "cp932": (["がく片長", "花弁の幅", "重さ", "高さ", "品種"], ["ヒオウギアヤメ", "バージニカ", "あり", "なし"]),
    "cp1252": (["durée", "Größe", "año", "poids", "espèce"], ["Adélie", "crème", "Müller", "autre"]),
}
PACKINGS = {
    "": lambda data: data,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zip": lambda data: zipped({"table.csv": data, "__MACOSX/._table.csv": b"junk"}),
}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def pick(random, options):
    return list(options)[random.randint(len(options))]


def random_table(random, script):
    names, classes = WORDS[script]
    rows = random.randint(24, 90)
    columns = {
        name: (random.normal(size=rows) * 10.0 ** random.randint(0, 5)).round(pick(random, [1, 2, 3, 5]))
        for name in names[: random.randint(2, 5)]
    }
    columns[names[-1]] = np.array(classes)[np.arange(rows) % 4]
    return pd.DataFrame(columns)[list(random.permutation(list(columns)))]


def as_text(random, table, header):
    separator = pick(random, [",", ";", "\t", "|", "aligned"])
    comma = separator != "," and random.rand() < 0.5
    rows = [
        [str(v).replace(".", ",") if comma and isinstance(v, float) else str(v) for v in row]
        for row in table.to_numpy()
    ]
    rows = [list(table.columns)] * header + rows
    if separator == "aligned":
        lines = ["".join(cell.rjust(20) for cell in row) for row in rows]
    else:
        padding = pick(random, ["", " "])
        quoting = csv.QUOTE_MINIMAL if padding else pick(random, [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=separator, quoting=quoting).writerows(
            [[padding + c + padding for c in row] for row in rows]
        )
        lines = buffer.getvalue().splitlines()
    empty = pick(random, ["", "" if separator == "aligned" else separator * (table.shape[1] - 1)])
    for _ in range(random.randint(3)):
        lines.insert(random.randint(len(lines) + 1), empty)
    title = pick(random, [[], ["Measurements taken in the spring of 2024" + empty, empty], ["# exported"]])
    return pick(random, ["\n", "\r\n"]).join(title + lines + [""] * random.randint(2))


@pytest.mark.parametrize("seed", range(10))
def test_any_text_table_reads_back_the_same(seed):
    random = np.random.RandomState(seed)
    for _ in range(25):
        script, header, suffix = pick(random, WORDS), random.rand() < 0.7, pick(random, PACKINGS)
        table = random_table(random, script)
        text, encoding = as_text(random, table, header), pick(random, [script, "utf-8", "utf-8-sig", "utf-16"])
        Path(f"t.csv{suffix}").write_bytes(PACKINGS[suffix](text.encode(encoding)))
        read = gdviz.load(f"t.csv{suffix}")
        assert list(read) == (list(table) if header else [str(i + 1) for i in range(table.shape[1])]), text[:400]
        assert read.to_numpy().tolist() == table.to_numpy().tolist(), text[:400]


@pytest.mark.parametrize("seed", range(3))
def test_workbooks_and_parquet_read_back_the_same(seed):
    random = np.random.RandomState(seed)
    table = random_table(random, list(WORDS)[seed])
    with pd.ExcelWriter("t.xlsx") as book:
        table.to_excel(book, index=False, startrow=2 * seed, startcol=seed)
        if seed:
            book.book.active["A1"] = "A title"
    table.to_parquet("t.parquet")
    for name in ("t.xlsx", "t.parquet"):
        assert gdviz.load(name).to_dict("list") == table.to_dict("list")


def loaded(text, **options):
    Path("t.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return gdviz.load("t.csv", **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,x\n007,1.5\n010,2.5\n", {"id": ["007", "010"], "x": [1.5, 2.5]}),
        ('x,y\n"1,234.5",a\n"12,000",b\n7,c\n', {"x": [1234.5, 12000, 7], "y": ["a", "b", "c"]}),
        ("x;y\n1.234,5;a\n2.000;b\n7,25;c\n", {"x": [1234.5, 2000, 7.25], "y": ["a", "b", "c"]}),
        ('x,y\n"5,1",a\n"4,25",b\n', {"x": [5.1, 4.25], "y": ["a", "b"]}),
        ("x,y\n−１.５,a\n$2,b\n30%,c\n", {"x": [-1.5, 2, 30], "y": ["a", "b", "c"]}),
        ('"x" "y"\n"1" 1.5 "a b"\n"2" 2.5 "c"\n', {"1": [1, 2], "x": [1.5, 2.5], "y": ["a b", "c"]}),
        ("# x y\n1.5 0\n2.5 1\n", {"x": [1.5, 2.5], "y": [0, 1]}),
        ("0,1,2\n1.5,2.5,0\n0.5,3.5,1\n", {"0": [1.5, 0.5], "1": [2.5, 3.5], "2": [0, 1]}),
        ("x,y\n1.5,a,\n2.5,b,\n", {"x": [1.5, 2.5], "y": ["a", "b"]}),
        ("sep=;\nx;x\n1,5;2\n2,5;3\n", {"x": [1.5, 2.5], "x (2)": [2, 3]}),
        ("x,y\r1.5,a\r2.5,b\r", {"x": [1.5, 2.5], "y": ["a", "b"]}),
        ("k,x\na,1.5\nb,2.5\nTotal,4\n", {"k": ["a", "b"], "x": [1.5, 2.5]}),
        ("x,y\n" + "1.5,1\n" * 6 + "9,6\n", {"x": [1.5] * 6, "y": [1] * 6}),
        ("score\n1,5\n2,25\n", {"score": [1.5, 2.25]}),
    ],
)
def test_particular_spellings(text, expected):
    assert loaded(text).to_dict("list") == expected


def test_text_that_is_not_ascii_only_far_down():
    text = "x,kind\n" + "1.5,plain\n" * 60_000 + "2.5,ヒオウギアヤメ\n"
    assert loaded(text.encode("cp932")).kind.iloc[-1] == "ヒオウギアヤメ"


def test_encoding_overrides_the_guess():
    assert loaded("x,kind\n1,Привет\n".encode("cp1251"), encoding="cp1251").kind[0] == "Привет"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("a,b,c\n", "is empty"),
        (np.random.RandomState(0).bytes(3000), "not a table"),
        ('{"a": 1, "b": [2, 3]}', "not a table"),
        ("<!DOCTYPE html>\n<p>a, b</p>", "not a table"),
        ("Dear reader\nthis is only a letter to you\nGoodbye\n", "not a table"),
        (gzip.compress(b"a,b\n1,2\n" * 999)[:40], "cut short"),
        (zipped({"train.csv": "a,b\n1,2", "test.csv": "a\n1"}), 'several files: "train.csv"'),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9\n", "line 4 has more"),
        ('a,b\n"1,234",x\n"2,345",y\n', "decimal comma or a thousands separator"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_what_is_no_table_names_its_cause(content, message):
    with pytest.raises(gdviz.InputError, match=message):
        loaded(content)


@pytest.mark.parametrize("suffix", PACKINGS)
def test_a_table_that_unpacks_past_the_limit_is_refused(suffix, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 100_000)
    with pytest.raises(gdviz.InputError, match="limit of 2 GB"):
        loaded(PACKINGS[suffix](b"1,2\n" * 30_000))


def weights(data, **columns):
    [run] = gdviz.boundary(data, optimizer="gd", steps=30, **columns).summary["runs"]
    return np.array(sorted(np.column_stack([run["w"], run["b"]]).tolist()))


@needs_shared
@pytest.mark.parametrize(
    "name",
    [
        *("r_write_csv_iris.csv", "iris_semicolon_decimal_point.csv", "iris_polish_decimal_comma.csv", "iris_poi.xlsx"),
        *("iris_japanese_headers.csv", "iris_shift_jis.csv", "aima_iris.csv", "uci_iris.data", "kaggle_Iris.csv"),
    ],
)
def test_each_real_copy_of_iris_gives_the_clean_weights(name, iris):
    if name.startswith(("aima", "uci", "kaggle")):
        iris.iloc[[34, 37], :4] = [4.9, 3.1, 1.5, 0.1]  # UCI's two slips
    assert weights(SHARED / "data" / name, features="all") == pytest.approx(weights(iris, features="all"), abs=1e-12)


@needs_shared
@pytest.mark.parametrize(
    ("name", "rows", "label", "classes"),
    [
        ("penguins_raw.csv", 342, "Species", 3),
        ("seeds_dataset.txt", 210, "8", 3),
        ("banknote_authentication.csv", 1372, "5", 2),
    ],
)
def test_other_real_tables(name, rows, label, classes):
    summary = gdviz.boundary(SHARED / "data" / name, steps=1).summary
    assert (summary["rows"], summary["label"], len(summary["classes"])) == (rows, label, classes)
