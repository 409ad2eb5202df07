"""The quick commands, timed from outside as a user meets them."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.record import ROOT, Line, against_clock, timed

SCRATCH = ROOT / "runs" / "bench"


def clock(job: str, command: str, limit: float | None, folder: Path = SCRATCH / "demo", repeats: int = 1) -> Line:
    "Time a command whose cache and run folder are in `folder`, and which cannot see the benchmark's peers."
    environment = os.environ | {"RIGA_MIEO_CACHE": str(folder / "cache"), "PYTHONPATH": ""}
    words = [str(Path(sys.executable).with_name("riga-mieo")), *command.split()]
    folder.mkdir(parents=True, exist_ok=True)
    took, _ = timed(
        lambda: subprocess.run(words, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True), repeats
    )
    return against_clock(job, took, limit)


def measure() -> Iterator[Line]:
    shutil.rmtree(SCRATCH / "demo", ignore_errors=True)
    yield clock("`riga-mieo --help`", "--help", 0.5, repeats=3)
    yield clock("`make demo`, with no stored steps", "reproduce", 120)
