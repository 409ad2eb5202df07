import shutil
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest

from riga_mieo import load_dataset
from riga_mieo.data.files import cache_folder, digest_values
from riga_mieo.data.sources import SOURCES, DataUnavailable, load_source

TABLE = pd.DataFrame({"ID": ["a", "b", "c"], "speed": [0.1, 2.5, 3.0], "class": ["P", "H", "P"]})


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    "Points every source at a server on loopback, and gives the folder that it serves."
    (folder := tmp_path / "served").mkdir()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name, source in SOURCES.items():
            files = {
                file: f"http://127.0.0.1:{server.server_port}/{url.rsplit('/', 1)[1]}"
                for file, url in source.files.items()
            }
            monkeypatch.setitem(SOURCES, name, replace(source, files=files))
        yield folder
        server.shutdown()


@pytest.fixture
def publish(mirror, monkeypatch):
    "Serves some text as DARWIN's archive. The expected table is `TABLE`."
    monkeypatch.delenv("RIGA_MIEO_DATA", raising=False)
    monkeypatch.setitem(SOURCES, "darwin", replace(SOURCES["darwin"], digest=digest_values(TABLE)))

    def publish(text):
        with zipfile.ZipFile(mirror / "darwin.zip", "w") as archive:
            archive.writestr("data.csv", text)

    return publish


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_download_is_checked_by_value_and_happens_once(publish, mirror, line_end):
    publish(TABLE.to_csv(index=False, lineterminator=line_end))
    assert load_dataset("darwin-full").y.tolist() == [1, 0, 1]
    (mirror / "darwin.zip").unlink()
    assert load_dataset("darwin-full").X.columns.tolist() == ["speed"]


@pytest.mark.parametrize("text", [TABLE.replace(2.5, 2.6).to_csv(index=False), ""])
def test_a_wrong_download_is_refused_and_not_kept(publish, text):
    publish(text)
    with pytest.raises(DataUnavailable, match="not the published data"):
        load_dataset("darwin-full")
    assert not cache_folder().exists()


def test_with_no_copy_it_says_what_to_get_and_where_to_put_it(publish):
    with pytest.raises(DataUnavailable, match=r"Get data\.csv from .*darwin\.zip and put it in") as raised:
        load_dataset("darwin")
    folder = cache_folder() / "data" / "darwin"
    assert str(folder) in str(raised.value)
    folder.mkdir(parents=True)
    TABLE.to_csv(folder / "data.csv", index=False)
    assert len(load_dataset("darwin-full").X) == 3


def test_a_named_folder_replaces_the_download_and_is_checked_too(publish, tmp_path, monkeypatch):
    publish(TABLE.to_csv(index=False))
    load_dataset("darwin-full")
    monkeypatch.setenv("RIGA_MIEO_DATA", str(tmp_path))
    with pytest.raises(DataUnavailable, match="RIGA_MIEO_DATA has no copy"):
        load_dataset("darwin-full")
    (tmp_path / "darwin").mkdir()
    TABLE[:2].to_csv(tmp_path / "darwin" / "data.csv", index=False)
    with pytest.raises(DataUnavailable, match="not the published data"):
        load_dataset("darwin-full")


def test_an_unknown_name_lists_the_names():
    with pytest.raises(ValueError, match="madelon, mi, "):
        load_dataset("madalon")


@pytest.mark.parametrize("name", ["breast-cancer", "simulated-madelon", "simulated-cardiac"])
def test_the_demo_tables_are_seeded_and_marked(name):
    first, again, other = (load_dataset(name, seed) for seed in (0, 0, 1))
    assert first.X.equals(again.X) and not first.X.equals(other.X)
    assert first.origin in first.title and first.origin != "real"


def test_the_simulated_cohort_has_the_papers_shape():
    cohort = load_dataset("simulated-cardiac")
    gaps = cohort.X.isna().mean()
    assert cohort.X.shape == (8065, 68) and (cohort.X.nunique() == 2).sum() == 46
    assert gaps.mean() == pytest.approx(0.03, abs=0.003) and (gaps > 0.5).sum() == 2
    assert 0.5 < cohort.y.isna().mean() < 0.6 and 0.18 < cohort.y.mean() < 0.26
    assert set(cohort.follow_up["event"][cohort.y.isna()]) == {0, 2}


@pytest.mark.slow
def test_the_real_cohorts_are_the_documented_ones(real_data):
    expected = {  # rows, columns, positive, unlabelled
        "madelon": (1450, 500, 150, 0),
        "mi": (1074, 94, 24, 0),
        "mi-full": (1700, 111, 54, 0),
        "darwin": (95, 450, 10, 0),
        "darwin-full": (174, 450, 89, 0),
        "nhanes": (4262, 108, 689, 1499),
        "flchain": (7874, 7, 513, 1534),
    }
    cohorts = {name: load_dataset(name) for name in [*expected, "natality"]}
    assert {name: (*(c := cohorts[name]).X.shape, c.y.sum(), c.y.isna().sum()) for name in expected} == expected
    assert cohorts["natality"].X.shape == (8703, 9) and cohorts["natality"].y.mean() == pytest.approx(0.094, abs=0.01)
    assert len(cohorts["nhanes"].others) == 40_837 and "None" in set(cohorts["nhanes"].X["bp_med_n_class"])
    leaks = r"^(ID|LET_IS|svy_.*|mortstat|ucod_leading|permth_exm|sample\.yr|futime|death|chapter|combgest)$"
    assert all(cohort.X.filter(regex=leaks).columns.empty for cohort in cohorts.values())
    assert not np.array_equal(load_dataset("madelon", 1).X, cohorts["madelon"].X)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["madelon", "mi", "darwin", "flchain", "networks"])
def test_the_publishers_archives_download_to_the_same_table(real_data, mirror, monkeypatch, name):
    expected = load_source(name)
    for file, url in SOURCES[name].files.items():
        if (target := mirror / url.rsplit("/", 1)[1]).suffix == ".zip":
            with zipfile.ZipFile(target, "a") as archive:
                archive.write(real_data / name / file, file)
        else:
            shutil.copy(real_data / name / file, target)
    monkeypatch.delenv("RIGA_MIEO_DATA")
    monkeypatch.setenv("RIGA_MIEO_CACHE", str(mirror.parent / "empty"))
    pd.testing.assert_frame_equal(load_source(name), expected)
