"""Both papers at their own settings, from an empty cache."""

import shutil
from collections.abc import Iterator

from benchmarks.commands import SCRATCH, clock
from benchmarks.record import Line

FOLDER = SCRATCH / "papers"
OPTIONS = {"riga": "-p repeats 1 -p augmentations cgan,vqvae,vqgan,adasyn,smote", "mieo": ""}


def measure() -> Iterator[Line]:
    shutil.rmtree(FOLDER, ignore_errors=True)
    for paper, options in OPTIONS.items():
        command = f"reproduce {paper} --preset paper"
        yield clock(f"`{command}`{', one repeat, without CTGAN' * bool(options)}", f"{command} {options}", 1800, FOLDER)
