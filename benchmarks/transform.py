"""A table to images and back, after fitting, against pyDeepInsight with linear assignment."""

import sys
from collections.abc import Iterator
from unittest.mock import MagicMock

import numpy as np

from benchmarks.record import SEED, Line, race, timed
from riga_mieo import TableToImage

# pyDeepInsight imports these for its saliency maps, which play no part here and would pull in another torch.
UNUSED = ["cv2", "pytorch_grad_cam", "pytorch_grad_cam.utils.model_targets", "torchcam.methods._utils"]
sys.modules.update({name: MagicMock() for name in UNUSED})


def compare(rows: int, columns: int, side: int, target: float | None) -> Line:
    from pyDeepInsight import ImageTransformer

    X = np.random.default_rng(SEED).random((rows, columns))
    to_image, peer = TableToImage(side, "pca").fit(X[:1000]), ImageTransformer("pca", "lsa", (side, side)).fit(X[:1000])
    ours, back = timed(lambda: to_image.inverse_transform(to_image.transform(X)), repeats=5)
    theirs, returned = timed(lambda: peer.inverse_transform(peer.transform(X, img_format="scalar")), repeats=5)
    errors = f"largest error {np.abs(back - X).max():.0e} / {np.abs(returned - X).max():.0e}"
    return race(f"images and back, {rows} × {columns} float64", ours, "pyDeepInsight", theirs, target, errors)


def measure() -> Iterator[Line]:
    yield compare(100_000, 500, 28, target=4)
    yield compare(1000, 100, 10, target=None)
