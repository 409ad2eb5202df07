"""RIGA and MIEO for clinical tables. Public names are imported on first use, which keeps the command quick."""

from importlib import import_module
from typing import Any

_HOMES = {
    "read_table": "data.reading",
    "load_dataset": "data.cohorts",
    "TableToImage": "riga.transform",
    "RIGASampler": "riga.augment",
    "CNNClassifier": "riga.classify",
    "learn_network": "riga.network",
    "MIEO": "mieo.autoencoder",
    "MIEOClassifier": "mieo.classify",
    "GuidedSampler": "beyond.guided",
    "RiskClassifier": "beyond.risk",
    "compare": "beyond.compare",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
