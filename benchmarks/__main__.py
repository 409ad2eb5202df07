"""`python -m benchmarks [GROUP ...]`: measure, record, and rewrite docs/speed.md."""

import argparse
from importlib import import_module

from benchmarks.record import PAGE, page, record
from riga_mieo.data.files import write_whole

GROUPS = ["networks", "generators", "transform", "grid", "imputation", "commands", "cohort", "papers", "again"]
GROUPS += ["growth", "gpu"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)} (default: all)")
groups = parser.parse_args().groups or GROUPS
if unknown := set(groups) - set(GROUPS):
    parser.error(f"there is no group {unknown.pop()}")
for group in groups:
    lines = []
    for line in import_module(f"benchmarks.{group}").measure():
        print(*line.values(), sep=" | ", flush=True)
        lines.append(line)
    if lines:  # without a GPU, the GPU's lines stay as they are
        record(group, lines)
write_whole(PAGE, page())
