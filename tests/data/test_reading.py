"""Any table, written in any form, reads back the same."""

import bz2
import csv
import gzip
import io
import lzma
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io

import gdviz
from gdviz.options import limits
from gdviz.report import listening
from tests.support import SHARED, needs_shared

pytestmark = pytest.mark.filterwarnings("error")

WORDS = {
    "ascii": (["length", "Body Mass", "x.1", "width_cm", "kind"], ["None", "big one", "no", "c"]),
    "cp932": (["がく片長", "花弁の幅", "重さ", "高さ", "品種"], ["ヒオウギアヤメ", "バージニカ", "あり", "なし"]),
    "cp1252": (["durée", "Größe", "año", "poids", "espèce"], ["Adélie", "crème", "Müller", "autre"]),
    "cp949": (["길이", "무게", "너비", "높이", "등급"], ["합격", "불합격", "보류 상태", "없음"]),
    "gb18030": (["长度", "重量", "含水率", "密度", "结果"], ["质量很好", "没有问题", "需要检查", "不合格"]),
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


def random_table(random, script, rows=None):
    names, classes = WORDS[script]
    rows = rows or random.randint(24, 90)
    columns = {
        name: (random.normal(size=rows) * 10.0 ** random.randint(0, 5)).round(pick(random, [1, 2, 3, 5]))
        for name in names[: random.randint(2, 5)]
    }
    columns[names[-1]] = np.array(classes)[np.arange(rows) % 4]
    return pd.DataFrame(columns)[list(random.permutation(list(columns)))]


def with_gaps(random, table):
    """Some numbers are missing, in the first row more often than not."""
    numbers = table.select_dtypes(float)
    missing = random.rand(*numbers.shape) < pick(random, [0, 0.05])
    missing[0] = random.rand(numbers.shape[1]) < 0.5
    return table.assign(**numbers.mask(missing))


def assert_same(read, table, header, text=""):
    assert list(read) == (list(table) if header else [str(i + 1) for i in range(table.shape[1])]), text[:400]
    pd.testing.assert_frame_equal(read.set_axis(table.columns, axis=1), table, check_dtype=False, obj=repr(text[:400]))


def as_text(random, table, header):
    separator = pick(random, [",", ";", "\t", "|", "aligned"])
    comma = separator != "," and random.rand() < 0.5
    gap = pick(random, ["NA", "?", "-", "n/a", "#N/A", "Null", "NaN" if separator == "aligned" else ""])

    def spelled(cell):
        if isinstance(cell, str):
            return cell
        return gap if np.isnan(cell) else str(cell).replace(".", "," if comma else ".")

    rows = [list(map(spelled, row)) for row in table.to_numpy()]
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
        table = with_gaps(random, random_table(random, script))
        text, encoding = as_text(random, table, header), pick(random, [script, "utf-8", "utf-8-sig", "utf-16"])
        Path(f"t.csv{suffix}").write_bytes(PACKINGS[suffix](text.encode(encoding)))
        assert_same(gdviz.load(f"t.csv{suffix}"), table, header, text)


@pytest.mark.parametrize("seed", range(4))
def test_a_table_longer_than_a_chunk_reads_back_the_same(seed):
    random = np.random.RandomState(seed)
    table = with_gaps(random, random_table(random, "cp1252", rows=140_000))
    text = as_text(random, table, header=True)
    assert_same(loaded(text.encode("cp1252")), table, True, text)


@pytest.mark.parametrize("seed", range(15))
def test_workbooks_and_parquet_read_back_the_same(seed):
    random = np.random.RandomState(seed)
    table, header = with_gaps(random, random_table(random, pick(random, WORDS))), random.rand() < 0.7
    with pd.ExcelWriter("t.xlsx") as book:
        table.to_excel(book, index=False, header=header, startrow=2 * (seed % 3), startcol=seed % 2)
        if seed % 3:
            book.book.active["A1"] = "A title"
    table.to_parquet("t.parquet")
    assert_same(gdviz.load("t.xlsx"), table, header)
    assert_same(gdviz.load("t.parquet"), table, True)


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
        ("x;y\n5.100;a\n4.9;b\n", {"x": [5.1, 4.9], "y": ["a", "b"]}),
        ("x;y\n1.200;0.229\n850;1.405\n", {"x": [1.2, 850], "y": [0.229, 1.405]}),
        ("x;y\n1.200;2,5\n850;3\n", {"x": [1200, 850], "y": [2.5, 3]}),
        ("k,x\na,1\nb,3\nMean,2\nSD,1\n", {"k": ["a", "b"], "x": [1, 3]}),
        ("x,y\r1.5,a\r2.5,b\r", {"x": [1.5, 2.5], "y": ["a", "b"]}),
        ("k,x\na,1.5\nb,2.5\nTotal,4\n", {"k": ["a", "b"], "x": [1.5, 2.5]}),
        ("x,y\n" + "1.5,1\n" * 6 + "9,6\n", {"x": [1.5] * 6 + [9], "y": [1] * 6 + [6]}),
        ("x y\n1,5 2,5\n3,5 0,25\n", {"x": [1.5, 3.5], "y": [2.5, 0.25]}),
        ("x,\ty\n5,\t2\n7,\t1\n", {"x": [5, 7], "y": [2, 1]}),
        ("x\t\ty\n1.5\t2\n2.5\t\t1\n3.5\t4\n", {"x": [1.5, 2.5, 3.5], "y": [2, 1, 4]}),
        ("x,tags\n1.5,a|b\n2.5,c|d\n", {"x": [1.5, 2.5], "tags": ["a|b", "c|d"]}),
        ("at,x\n1234 Elm St,5\n5678 Oak St,7\n", {"at": ["1234 Elm St", "5678 Oak St"], "x": [5, 7]}),
        (",0,1\n0,1.5,2.5\n1,0.5,3.5\n", {"1 (1)": [0, 1], "0": [1.5, 0.5], "1": [2.5, 3.5]}),
        ("score\n1,5\n2,25\n", {"score": [1.5, 2.25]}),
    ],
)
def test_particular_spellings(text, expected):
    assert loaded(text).to_dict("list") == expected


@pytest.mark.parametrize("gap", ["-", "None", " n.A. "])
def test_a_late_gap_leaves_the_decimal_commas_of_earlier_chunks_alone(gap):
    values = np.random.RandomState(0).uniform(1, 9, (20_000, 31)).round(3)
    rows = [[str(value).replace(".", ",") for value in row] for row in values]
    rows[-5][3], values[-5, 3] = gap, np.nan
    np.testing.assert_allclose(loaded("\n".join(map(";".join, rows))), values)


@pytest.mark.parametrize("extra", [",7", ",7,8,9"])
@pytest.mark.parametrize("row", [5_999, 6_000, 6_001])
def test_a_long_row_is_named_even_at_the_start_of_a_chunk(row, extra, monkeypatch):
    monkeypatch.setattr("gdviz.data.text._CHUNK_CELLS", 0)  # so that a chunk is 2,000 rows
    with pytest.raises(gdviz.InputError, match=f"line {row + 2:,} has more"):
        loaded("x,y\n" + "1.5,2\n" * row + f"1.5,2{extra}\n" + "1.5,2\n" * 5)


WHOLE_NUMBERS = "n;kind\n" + "".join(f"{i % 1000};{'ab'[i % 2]}\n" for i in range(9000))


@pytest.mark.parametrize(
    ("late", "numbers"),
    [(["1,200", "-"], [1.2]), (["1.200", "2.350,5"], [1200, 2350.5]), (["1.200", "2.5"], [1.2, 2.5])],
)
def test_between_semicolons_the_decimal_mark_may_first_show_far_down(late, numbers):
    table = loaded(WHOLE_NUMBERS + "".join(f"{cell};a\n" for cell in late))
    assert table.n[9000:].dropna().tolist() == numbers


@pytest.mark.parametrize("separator", ";\t| ")
def test_a_dot_that_could_be_either_is_refused_however_far_down(separator):
    with pytest.raises(gdviz.InputError, match=r'line 9,002.*"1.200" in column "n" could have a decimal point'):
        loaded((WHOLE_NUMBERS + "1.200;a\n").replace(";", separator))


@pytest.mark.parametrize("separator", [",", "\t", "|", " ", "   "])
def test_three_decimals_throughout_are_decimals(separator):
    table = loaded("lat,long,n\n35.681,139.767,4\n34.700,135.500,7\n43.062,141.354,5\n".replace(",", separator))
    assert table.to_numpy().tolist() == [[35.681, 139.767, 4], [34.7, 135.5, 7], [43.062, 141.354, 5]]


def test_japanese_units_under_the_header():
    assert loaded("面積,価格\n平方メートル,万円\n50,3200\n72,4100\n61,3900\n").columns.tolist() == ["面積", "価格"]


def test_a_chunk_of_nothing_but_empty_lines():
    assert len(loaded("x,y\n" + "1.5,a\n" * 50 + "\n" * 200_000 + "2.5,b\n")) == 51


def test_thousands_of_columns():
    table = pd.DataFrame(np.random.RandomState(0).rand(14, 7000)).add_prefix("a gene, number ")
    assert_same(loaded(table.to_csv(index=False)), table, True)


@pytest.mark.parametrize("word", ["Sí", "α", "≥50K", "時間 (Δt)", "é", "길이", "✅"])
def test_valid_utf8_is_utf8_and_needs_no_note(word):
    with listening() as notes:
        assert loaded(f"x,kind\n1.5,No\n2.5,{word}\n").kind[1] == word
    assert not notes


@pytest.mark.parametrize(
    ("header", "encoding", "said"),
    [
        ("Temp (°C),Area (m²),kind", "cp1252", 'Windows-1252, which gives "Temp (°C)"'),
        ("길이,무게,등급", "cp949", 'CP949, which gives "길이"'),
        ("长度,含水率,结果", "gbk", 'GB18030, which gives "长度"'),
        ("がく片の長さ,花びらの幅①,品種", "cp932", 'CP932, which gives "がく片の長さ"'),
        ("length,mass,kind", "utf-16", 'UTF-16, which gives "length"'),
    ],
)
def test_any_other_encoding_is_named_with_a_word_of_the_result(header, encoding, said):
    with listening() as notes:
        assert list(loaded(f"{header}\n1.5,2.5,a\n2.5,0.5,b\n".encode(encoding))) == header.split(",")
    assert said in notes[0]


def test_arff():
    text = (
        "% weights, in grams\n@RELATION fruit\n\n@attribute 'net weight' REAL\n@attribute remark string\n"
        "@attribute kind{pêche,'red plum'}\n@data\n% first, a peach\n1.5, 'ripe, 90%', pêche\n?,x,'red plum'\n%\n"
    )
    expected = {"net weight": [1.5, np.nan], "remark": ["ripe, 90%", "x"], "kind": ["pêche", "red plum"]}
    assert_same(loaded(text), pd.DataFrame(expected), True)


def saved(save):
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"+1 1:0.5 3:-1\n-1 2:0.25 3:1\n", "LIBSVM"),
        (b"# made by hand\n2 7:1\n1 qid:3 1:5e-1 9:2 # note\n", "LIBSVM"),
        (b"@relation r\n@attribute x real\n@attribute y real\n@data\n{0 1.5}\n", "sparse.* ARFF"),
        (saved(lambda file: scipy.io.savemat(file, {"X": np.eye(3)})), "MATLAB"),
        (saved(lambda file: np.savez(file, X=np.eye(3))), r"\.npz"),
        (saved(lambda file: np.savez_compressed(file, X=np.eye(3), y=np.ones(3))), r"\.npz"),
        (saved(lambda file: np.save(file, np.eye(3))), r"\.npy"),
        (saved(pd.DataFrame({"x": [1]}).to_feather), "Feather"),
        (gzip.compress(pickle.dumps([1, 2])), "pickle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_refused_by_name(content, kind):
    with pytest.raises(gdviz.InputError, match=kind):
        loaded(content)


def test_true_and_false_are_booleans_as_in_a_dataframe():
    table = pd.DataFrame({"a": [True, False, True, False], "b": [True, True, False, True], "label": [0, 1, 0, 1]})
    pd.testing.assert_frame_equal(loaded(table.to_csv(index=False).upper()), table.rename(columns=str.upper))
    assert gdviz.boundary("t.csv", steps=3).summary["runs"] == gdviz.boundary(table, steps=3).summary["runs"]
    assert loaded("a,b\nNA,1.5\ntrue,2.5\nFalse,3\n").a.tolist() == [pd.NA, True, False]


@pytest.mark.parametrize("word", ["Total", "TOTAL:", "Summe", "合計", "Итого", "Average", "Mean"])
def test_a_last_row_is_a_total_only_if_it_says_so(word):
    rows = "p,q,kind\n1,0,n\n0,0,n\n0,1,y\n0,0,n\n0,0,y\n"
    assert len(loaded(f"{rows}1,1,y\n")) == 6
    assert len(loaded(f"{rows}1,1,{word}\n")) == 5
    assert len(loaded(f"{rows}0,0,{word}\n1,1,{word}\n")) == 7


def test_parquet_keeps_a_multiindex(iris):
    iris.set_index(["Species", "Petal.Width"]).to_parquet("t.parquet")
    assert gdviz.load("t.parquet").to_dict("list") == iris.to_dict("list")


def test_a_hidden_sheet_is_passed_over(iris):
    with pd.ExcelWriter("t.xlsx") as book:
        iris.head(9).to_excel(book, sheet_name="shown", index=False)
        iris.to_excel(book, sheet_name="lookup", index=False)
        book.book["lookup"].sheet_state = "hidden"
        book.book.create_sheet("empty")
    assert len(gdviz.load("t.xlsx")) == 9


def test_a_stray_word_in_a_workbook_is_named_by_its_line():
    table = pd.DataFrame({"x": [1.5, 2.5, "oops", 4.5, 5.5], "label": list("ababa")})
    table.to_excel("t.xlsx", index=False, startrow=3, startcol=2)
    with pytest.raises(gdviz.InputError, match=r"row 3 \(line 7\)"):
        gdviz.boundary("t.xlsx")


def test_reading_shows_a_bar_on_a_terminal(monkeypatch):
    bars = []
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("tqdm.tqdm.__iter__", lambda bar: bars.append(bar.desc) or iter(bar.iterable))
    loaded("x,y\n1.5,a\n2.5,b\n")
    assert bars == ["reading t.csv"]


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
        ("a;b\n850;x\n1.200;y\n", '"1.200" in column "a" could have a decimal point or a thousands separator'),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_what_is_no_table_names_its_cause(content, message):
    with pytest.raises(gdviz.InputError, match=message):
        loaded(content)


@pytest.mark.parametrize(
    ("limit", "words"), [("TABLE_ROWS", "60 rows in t.csv"), ("TABLE_CELLS", "120 cells in t.csv")]
)
def test_too_many_rows_or_cells_are_refused_before_any_is_parsed(limit, words, monkeypatch):
    monkeypatch.setattr(limits, limit, 50)
    monkeypatch.delattr(pd, "read_csv")
    with pytest.raises(gdviz.InputError, match=f"{words} is past the limit of 50"):
        loaded("x,y\n" + "1.5,2\n" * 60)


@pytest.mark.parametrize("suffix", PACKINGS)
def test_a_table_that_unpacks_past_the_limit_is_refused(suffix, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 100_000)
    with pytest.raises(gdviz.InputError, match=r"limit of 0\.0001 GB"):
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
