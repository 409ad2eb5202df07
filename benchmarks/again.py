"""A finished study run again: the quicker of two runs, so the first may do any training that is still to do."""

from collections.abc import Iterator

from benchmarks.commands import clock
from benchmarks.papers import FOLDER, OPTIONS
from benchmarks.record import Line


def measure() -> Iterator[Line]:
    for paper, options in (OPTIONS | {"beyond": ""}).items():
        command = f"reproduce {paper} --preset paper"
        yield clock(f"`{command}` again", f"{command} {options}", 20, FOLDER, repeats=2)
