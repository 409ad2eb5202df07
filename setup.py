"""Package metadata lives in settings.ini."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

parser = ConfigParser()
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]


def lines(key: str) -> list[str]:
    return settings[key].strip().splitlines()


setup(
    name=settings["lib_name"],
    version=settings["version"],
    description=settings["description"],
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license=settings["license"],
    python_requires=f">={settings['min_python']}",
    packages=[*find_packages(include=["riga_mieo*"]), "riga_mieo.notebooks", "riga_mieo.published"],
    package_dir={"riga_mieo.notebooks": "nbs/papers", "riga_mieo.published": "data/published"},
    package_data={"riga_mieo.notebooks": ["*.ipynb"], "riga_mieo.published": ["*.csv"]},
    install_requires=lines("requirements"),
    extras_require={extra: lines(f"{extra}_requirements") for extra in ("ctgan", "cluster", "dev")},
    entry_points={"console_scripts": lines("console_scripts")},
)
