"""Measuring, and keeping what was measured."""

import json
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from riga_mieo.data.files import write_whole

ROOT = Path(__file__).parents[1]
RECORD, PAGE = ROOT / "benchmarks" / "measured.json", ROOT / "docs" / "speed.md"
SEED = 7  # no default was tuned on it
Line = dict[str, str]
Answer = TypeVar("Answer")


def timed(job: Callable[[], Answer], repeats: int = 1) -> tuple[float, Answer]:
    "The shortest wall time of some runs, and the last one's answer."
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = job()
        times.append(time.perf_counter() - start)
    return min(times), answer


def seconds(value: float) -> str:
    return f"{value:.0f} s" if value >= 100 else f"{value:.3g} s"


def race(
    job: str, ours: float, peer: str, theirs: float, target: float | None, quality: str, as_good: bool = True
) -> Line:
    "One line of a comparison. A target is met only if the ratio is reached with quality `as_good`."
    verdict = "" if target is None else f"{target:g}x: {'met' if theirs / ours >= target and as_good else 'missed'}"
    times = {"ours": seconds(ours), "peer": f"{peer}, {seconds(theirs)}", "ratio": f"{theirs / ours:.1f}x"}
    return {"job": job, **times, "target": verdict, "quality, ours / peer": quality}


def against_clock(job: str, took: float, limit: float | None) -> Line:
    verdict = "" if limit is None else f"{limit:g} s: {'met' if took <= limit else 'missed'}"
    return {"job": job, "time": seconds(took), "target": verdict}


def recorded() -> dict[str, Any]:
    return json.loads(RECORD.read_text(encoding="utf-8")) if RECORD.exists() else {}


def record(name: str, value: Any) -> None:
    write_whole(RECORD, json.dumps(recorded() | {name: value}, indent=1, ensure_ascii=False) + "\n")


def markdown(lines: list[Line]) -> str:
    rows = [list(lines[0]), ["---"] * len(lines[0]), *(list(line.values()) for line in lines)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def page() -> str:
    "docs/speed.md, with the recorded lines between each `<!-- groups -->` and its `<!-- end -->`."

    def table(found: re.Match) -> str:
        lines = [line for group in found[1].split() for line in recorded().get(group, [])]
        return f"<!-- {found[1]} -->\n{markdown(lines) if lines else ''}<!-- end -->"

    return re.sub(r"<!-- ([a-z ]+) -->\n.*?<!-- end -->", table, PAGE.read_text(encoding="utf-8"), flags=re.S)
