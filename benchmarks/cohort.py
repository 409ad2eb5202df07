"""The commands for a user's own table, on the infarction table as a CSV file."""

import shutil
from collections.abc import Iterator

from benchmarks.commands import SCRATCH, clock
from benchmarks.record import SEED, Line
from riga_mieo.data.parsers import MI_INPUTS
from riga_mieo.data.sources import load_source


def measure() -> Iterator[Line]:
    shutil.rmtree(folder := SCRATCH / "cohort", ignore_errors=True)
    folder.mkdir(parents=True)
    table = load_source("mi")[["ID", *MI_INPUTS, "RAZRIV"]].convert_dtypes()
    table.to_csv(folder / "mi.csv", index=False, na_rep="?")
    table.sample(100_000, replace=True, random_state=SEED).to_csv(folder / "many.csv", index=False, na_rep="?")
    yield clock("`analyze`, 1700 × 113", "analyze mi.csv --target RAZRIV --by SEX --out run", 300, folder)
    visits = load_source("flchain").drop(columns=["futime", "chapter"])
    visits.assign(patient=visits.index // 2).to_csv(folder / "visits.csv", index=False)
    grouped = "analyze visits.csv --target death --group patient --out grouped"
    yield clock("`analyze` with `--group`, 7874 × 10", grouped, None, folder)
    yield clock("`predict`, 100,000 × 113", "predict run/model many.csv --out risks.csv", 10, folder)
    yield clock("`evaluate`, 1700 × 113", "evaluate run/model mi.csv --out check", None, folder)
    yield clock("`augment`, 1700 × 113", "augment mi.csv --target RAZRIV --out more.csv", None, folder)
    yield clock("`impute`, 1700 × 113", "impute mi.csv --out filled.csv", None, folder)
