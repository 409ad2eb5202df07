import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riga_mieo import TableToImage
from riga_mieo.riga.layout import EMBEDDINGS, assign_pixels, rotate_to_smallest_rectangle

CELLS = {
    "float64": st.floats(-1e6, 1e6).map(lambda value: round(value, 4)) | st.just(np.nan),
    "float32": st.integers(-4000, 4000).map(lambda value: value / 8) | st.just(np.nan),
    "int64": st.integers(-(10**12), 10**12),
    "uint8": st.integers(0, 255),
    "Int64": st.integers(-50, 50) | st.none(),
    "Float64": st.integers(-50, 50).map(lambda value: value / 4) | st.none(),
    "bool": st.booleans(),
    "boolean": st.booleans() | st.none(),
    "datetime64[ns]": st.dates(pd.Timestamp("1900").date(), pd.Timestamp("2100").date()) | st.none(),
    "datetime64[s, Europe/Rome]": st.sampled_from(
        [pd.Timestamp(year, 6, 1, tz="Europe/Rome") for year in (1999, 2020)]
    ),
    "timedelta64[ns]": st.integers(0, 9999).map(lambda hours: pd.Timedelta(hours=hours)) | st.none(),
    pd.CategoricalDtype(["low", "mid", "high"], ordered=True): st.sampled_from(["low", "mid", "high", None]),
    pd.CategoricalDtype([30, 10, 20]): st.sampled_from([10, 20, 30, None]),
}
TEXT = {
    "object": st.sampled_from(["None", "é", "", "1", np.nan]),
    "string": st.sampled_from(["a", "b", "NA", None]),
}


@st.composite
def tables(draw, kinds):
    rows = draw(st.integers(2, 12))
    dtypes = draw(st.lists(st.sampled_from(list(kinds)), min_size=1, max_size=7))
    columns = [pd.Series(draw(st.lists(kinds[dtype], min_size=rows, max_size=rows)), dtype=dtype) for dtype in dtypes]
    return pd.concat(columns, axis=1, keys=[draw(st.sampled_from(["a", "b[1]", "<c", 7, "é"])) for _ in dtypes])


def assert_same_table(left, right):
    assert left.dtypes.tolist() == right.dtypes.tolist() and left.columns.tolist() == right.columns.tolist()
    for (_, ours), (_, theirs) in zip(left.items(), right.items(), strict=True):
        tolerance = {"rtol": 1e-6, "atol": 1e-3 if ours.dtype == "float32" else 1e-8} if ours.dtype.kind == "f" else {}
        pd.testing.assert_series_equal(ours, theirs, check_exact=not tolerance, **tolerance)


@given(tables(CELLS | TEXT), st.sampled_from(["pca", "kpca", "random"]))
def test_round_trip_restores_the_table(table, embedding):
    to_image = TableToImage(embedding=embedding, random_state=0)
    images = to_image.fit_transform(table)
    assert np.isfinite(images).all()
    assert_same_table(to_image.inverse_transform(images), table)


@given(tables(CELLS))
def test_round_trip_holds_for_rows_that_were_not_fitted(table):
    to_image = TableToImage(embedding="pca").fit(table[: len(table) // 2])
    assert_same_table(to_image.inverse_transform(to_image.transform(table)), table)


def test_a_value_that_lands_on_the_gap_marker_is_not_a_gap():
    to_image = TableToImage().fit(np.array([[10.0, 0.5], [20.0, 1.5]]))
    rows = np.array([[0.0, -0.5], [np.nan, 1e9]])
    np.testing.assert_allclose(to_image.inverse_transform(to_image.transform(rows)), rows)


def test_an_integer_column_widens_for_gaps_and_fractions():
    to_image = TableToImage().fit(pd.DataFrame({"a": [1, 9], "b": [0, 10**7]}))
    later = pd.DataFrame({"a": [np.nan, 2.0], "b": [0.5, 3.25]})
    pd.testing.assert_frame_equal(to_image.inverse_transform(to_image.transform(later)), later)


def test_an_unseen_level_comes_back_as_a_gap():
    to_image = TableToImage().fit(pd.DataFrame({"ward": ["A", "B"], "age": [1, 2]}))
    back = to_image.inverse_transform(to_image.transform(pd.DataFrame({"age": [1, 2], "ward": ["Z", "B"]})))
    assert back["ward"].isna().tolist() == [True, False]


@pytest.mark.parametrize("embedding", EMBEDDINGS)
@pytest.mark.parametrize(("features", "side"), [(2, 2), (3, 2), (4, 2), (5, 3), (20, 5), (50, 8)])
def test_every_feature_has_its_own_pixel_on_the_smallest_grid(embedding, features, side):
    X = np.random.default_rng(0).normal(size=(30, features))
    to_image = TableToImage(embedding=embedding, random_state=0).fit(X)
    assert to_image.transform(X).shape == (30, side, side)
    assert len(set(to_image.pixels_)) == features


@pytest.mark.parametrize("features", [10_000, 9_850, 300])
def test_large_grids_are_assigned_without_collisions(features):
    pixels = assign_pixels(np.random.default_rng(0).normal(size=(features, 2)), 100)
    assert len(set(pixels)) == features and pixels.min() >= 0 and pixels.max() < 10_000


def test_correlated_features_are_neighbours():
    rng = np.random.default_rng(0)
    X = np.repeat(rng.normal(size=(200, 4)), 9, axis=1) + rng.normal(0, 0.3, (200, 36))
    places = np.column_stack(divmod(TableToImage(random_state=0).fit(X).pixels_, 6))
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    together = np.equal.outer(np.arange(36) // 9, np.arange(36) // 9)
    assert distances[together].mean() < 0.6 * distances[~together].mean()


@given(st.integers(0, 1000))
def test_no_rotation_has_a_smaller_rectangle(seed):
    points = np.random.default_rng(seed).normal(size=(12, 2)) @ [[3, 1], [0, 1]]
    angles = np.linspace(0, np.pi, 200)
    areas = [np.ptp(points @ [[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]], axis=0).prod() for a in angles]
    assert np.ptp(rotate_to_smallest_rectangle(points), axis=0).prod() <= min(areas) + 1e-9


def test_float32_stays_float32_and_the_input_is_untouched():
    X = np.random.default_rng(0).normal(size=(600, 7)).astype(np.float32)
    before, to_image = X.copy(), TableToImage(embedding="pca").fit(X)
    back = to_image.inverse_transform(images := to_image.transform(X))
    assert images.dtype == back.dtype == np.float32
    np.testing.assert_allclose(back, X, atol=1e-5)
    np.testing.assert_array_equal(X, before)


@pytest.mark.parametrize(
    ("options", "table", "message"),
    [
        ({"side": 2}, np.eye(5), "side of at least 3"),
        ({"embedding": "umap"}, np.eye(5), "embedding must be one of"),
        ({"pixels": np.zeros(5, int)}, np.eye(5), "its own place"),
        ({}, np.zeros((2, 10_001)), "limit is 10000"),
        ({}, pd.DataFrame({"a": [1, np.inf]}), "'a' holds an infinite value"),
        ({}, pd.DataFrame({"a": []}), "empty"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, table, message):
    with pytest.raises(ValueError, match=message):
        TableToImage(**options).fit(table)


def test_later_tables_are_matched_by_name(clinic):
    X, _ = clinic
    to_image = TableToImage(embedding="pca").fit(X)
    np.testing.assert_array_equal(to_image.transform(X.iloc[:, ::-1].assign(extra=1)), to_image.transform(X))
    with pytest.raises(ValueError, match=r"lacks 1 .*'pain'"):
        to_image.transform(X.drop(columns="pain"))
    with pytest.raises(ValueError, match="'pain' should hold numbers"):
        to_image.transform(X.assign(pain="severe"))
