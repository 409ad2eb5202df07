"""Both papers at their own settings: from an empty cache, and then again."""

import shutil
from collections.abc import Iterator

from benchmarks.commands import SCRATCH, clock
from benchmarks.record import Line


def measure() -> Iterator[Line]:
    shutil.rmtree(folder := SCRATCH / "papers", ignore_errors=True)
    for paper, options in {"riga": "-p augmentations cgan,vqvae,vqgan,adasyn,smote", "mieo": ""}.items():
        command = f"reproduce {paper} --preset paper"
        yield clock(f"`{command}`{', without CTGAN' * bool(options)}", f"{command} {options}", 1800, folder)
        yield clock(f"`{command}` again", f"{command} {options}", 20, folder)
