"""Files as people save them give the clean file's table, or a message that names the cause."""

import csv
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riga_mieo import read_table
from riga_mieo.data import formats
from riga_mieo.data.formats import TEXT, InputError
from riga_mieo.data.values import read_column

ROWS = [
    ["âge", "crp [mg/l]", "smoker", "drugs", "seen"],
    ["71", "1.5", "1", "None", "2021-03-24"],
    ["58", "", "0", "Two, or more", "2021-04-02"],
    ["64", "1250.25", "0", "None", "2021-12-01"],
]
CLEAN = pd.DataFrame(
    {
        "âge": [71, 58, 64],
        "crp [mg/l]": [1.5, np.nan, 1250.25],
        "smoker": [1, 0, 0],
        "drugs": pd.Categorical(["None", "Two, or more", "None"]),
        "seen": pd.to_datetime(["2021-03-24", "2021-04-02", "2021-12-01"]),
    }
)


def text(delimiter=",", rows=ROWS, end="\n", **respelt):
    columns = dict(zip(["age", "crp", "smoker", "drugs", "seen"], zip(*rows, strict=True), strict=False))
    columns |= {name: (columns[name][0], *cells) for name, cells in respelt.items()}
    csv.writer(out := io.StringIO(), delimiter=delimiter, lineterminator=end).writerows(
        zip(*columns.values(), strict=True)
    )
    return out.getvalue()


def assert_clean(table, expected=CLEAN):
    pd.testing.assert_frame_equal(
        table.astype({"seen": "M8[s]"}), expected.astype({"seen": "M8[s]"}), check_categorical=False
    )


VARIANTS = {
    "plain": text(),
    "tabs": text("\t"),
    "european": text(";", crp=["1,5", "", "1.250,25"], seen=["24.03.2021", "02.04.2021", "01.12.2021"]),
    "american": text(crp=["1.5", "N/A", "1,250.25"], seen=["3/24/2021", "4/2/2021", "12/1/2021"]),
    "month names": text(seen=["24 Mar 2021", "2-Apr-2021", "Dec 1, 2021"]),
    "windows": text(end="\r\n").encode("cp1252"),
    "old mac": text(end="\r"),
    "mark": text().encode("utf-8-sig"),
    "utf-16": text("\t").encode("utf-16"),
    "title": "Ward 3, March\n\n" + text(),
    "padded title": "Ward 3;;;;\nExported;2021;;;\n;;;;\n" + text(";"),
    "excel hint": "sep=;\n" + text(";"),
    "empty rows": "\n" + text(end="\n\n") + ",,,,\n",
    "trailing delimiter": text(end="\n").replace("\n", ",\n"),
    "footer": text() + "\nSource: the ward's records\n",
    "header again": text(rows=[*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "answers": text(smoker=["YES", "n", "False"]),
    "spaces": text(
        age=[" 71", "58 ", "\u00a064"], crp=["1.5", " ? ", "1 250.25"], drugs=["None ", "Two,  or more", "None"]
    ),
    "units": text(crp=["1.5 mg/l", "-", "1250.25 mg/l"]),
    "decomposed accent": text().replace("â", "a\u0302"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_clean_table(tmp_path, name):
    content = VARIANTS[name]
    (file := tmp_path / "a.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    assert_clean(read_table(file))


def write_xls(path):
    import xlwt

    sheet = (book := xlwt.Workbook()).add_sheet("data")
    for row, cells in enumerate([["A title"], [], *ROWS]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, float(cell) if cell.replace(".", "").isdigit() else cell)
    book.save(path)


def write_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.csv", text())


WRITERS = {
    "a.csv.gz": lambda path: path.write_bytes(gzip.compress(text().encode())),
    "a.zip": write_zip,
    "a.tsv.xz": lambda path: CLEAN.to_csv(path, sep="\t", index=False),
    "a.xlsx": lambda path: CLEAN.to_excel(path, index=False, startrow=2, startcol=1),
    "a.xls": write_xls,
    "a.parquet": lambda path: CLEAN.astype({"smoker": bool}).set_index("âge").to_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_other_containers_give_the_clean_table(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert_clean(read_table(tmp_path / name))


@pytest.mark.parametrize("suffix", ["dta", "sav", "xpt", "arff"])
def test_statistics_packages_give_the_clean_table(tmp_path, suffix):
    import pyreadstat

    clean = CLEAN.drop(columns="seen").set_axis(["age", "crp", "smoker", "drugs"], axis=1)
    plain, file = clean.astype({"drugs": object}), tmp_path / f"a.{suffix}"
    if suffix == "arff":
        head = "@relation a\n@attribute age numeric\n@attribute crp real\n@attribute smoker {0,1}\n"
        file.write_text(head + "@attribute drugs {None,Two}\n@data\n71,1.5,1,None\n58,?,0,Two\n64,1250.25,0,None\n")
        clean["drugs"] = pd.Categorical(["None", "Two", "None"])
    elif suffix == "dta":
        clean.to_stata(file, write_index=False)
    else:
        pyreadstat.write_sav(plain, file) if suffix == "sav" else pyreadstat.write_xport(
            plain, file, file_format_version=5
        )
    pd.testing.assert_frame_equal(read_table(file), clean, check_categorical=False)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text(crp=["1.5", "haemolysed", "2"]), r"Row 3 of column 'crp \[mg/l\]' has 'haemolysed', among numbers"),
        (text(age=["0", "None", "2"]), "'None', among numbers"),
        ('a,b\n"1,234",x\n"2,500",y\n', "Row 2 of column 'a' has '1,234'.*--decimal"),
        ("a;b\n1.234;x\n2.500;y\n", "'1.234'.*--decimal"),
        ("71,1.5,1\n58,2.5,0\n", "Row 1 holds numbers"),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9\n1,1\n", "Row 4 has more cells"),
        (text() + "Total,1251.75,1,,\n", "Row 5 is a summary"),
        ('a,b\n1,"2\n3,4\n', "cannot be read"),
        ("a,b\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, content, message):
    (file := tmp_path / "a.csv").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_table(file)


def test_options_settle_what_is_ambiguous(tmp_path):
    (file := tmp_path / "a.csv").write_text('a,b,a,c,d\n"1,234",-9.0,1,x,7\n"2,500",3,2,1,7\n"3,000",4,2,1,7\n')
    table = read_table(file, decimal=",", missing=["-9"], categorical=["a.1"], drop=["C"])
    assert list(table) == ["a", "b", "a.1", "d"] and table["a"].tolist() == [1.234, 2.5, 3]
    assert table["b"].isna().tolist() == [True, False, False] and table["a.1"].dtype == "category"
    with pytest.raises(InputError, match=r"no column 'dd'\. Did you mean 'd'\?"):
        read_table(file, drop=["dd"])


def test_a_limit_stays_a_number_and_is_reported(tmp_path):
    (file := tmp_path / "a.csv").write_text("troponin,band,test,gene\n0.4,<65,+,Aa\n<0.01,>=65,-,aa\n2,<65,+,AA\n")
    with pytest.warns(UserWarning, match=r"1 cells are limits; <0\.01 is read as 0\.01"):
        table = read_table(file)
    assert table["troponin"].tolist() == [0.4, 0.01, 2] and table.nunique().tolist() == [3, 2, 2, 3]


def test_dates_that_could_be_either_way_round_stay_text(tmp_path):
    (file := tmp_path / "a.csv").write_text("a,seen\n1,01/02/2024\n2,03/04/2024\n")
    with pytest.warns(UserWarning, match="day or month first"):
        assert read_table(file)["seen"].tolist() == ["01/02/2024", "03/04/2024"]


def test_a_workbook_with_two_tables_asks_which(tmp_path):
    with pd.ExcelWriter(file := tmp_path / "a.xlsx") as book:
        CLEAN[:2].to_excel(book, sheet_name="2020", index=False)
        CLEAN.to_excel(book, sheet_name="2021", index=False)
    with pytest.raises(InputError, match="several sheets: 2020, 2021"):
        read_table(file)
    assert_clean(read_table(file, sheet="2021"))


def test_past_a_limit_the_file_is_refused_unparsed(tmp_path, monkeypatch):
    monkeypatch.setattr(pd, "read_csv", None)
    (file := tmp_path / "a.csv").write_text(("1," * 20_001 + "\n") * 3)
    with pytest.raises(InputError, match="limits are 100,000,000 cells and 20,000 columns"):
        read_table(file)
    monkeypatch.setattr(formats, "MAX_BYTES", 1000)
    (packed := tmp_path / "a.csv.gz").write_bytes(gzip.compress(file.read_bytes()))
    with pytest.raises(InputError, match="more than the limit"):
        read_table(packed)


@given(st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=8), st.sampled_from(".,"))
def test_any_number_is_read_back_exactly(numbers, mark):
    cells = pd.Series([repr(number).replace(".", mark) for number in numbers], dtype=TEXT)
    assert read_column(cells, usual_mark=lambda: mark).values.tolist() == numbers


@given(st.lists(st.text("01,. -<%/aTy€", max_size=6), min_size=1, max_size=6))
def test_any_cells_are_read_or_refused_in_words(cells):
    try:
        assert len(read_column(pd.Series(cells, dtype=TEXT)).values) == len(cells)
    except InputError as error:
        assert str(error).startswith("Row ")
