"""Package metadata lives in settings.ini."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

parser = ConfigParser()
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]


SHIPPED = {  # folders outside the package that the commands read
    "riga_mieo.notebooks": ("nbs/papers", ["*.ipynb"]),
    "riga_mieo.published": ("data/published", ["*.csv"]),
    "riga_mieo.results": ("results", ["run.json", "tables/*.csv"]),
}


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
    packages=[*find_packages(include=["riga_mieo*"]), *SHIPPED],
    package_dir={package: folder for package, (folder, _) in SHIPPED.items()},
    package_data={package: files for package, (_, files) in SHIPPED.items()},
    include_package_data=False,
    install_requires=lines("requirements"),
    extras_require={extra: lines(f"{extra}_requirements") for extra in ("ctgan", "cluster", "dev")},
    entry_points={"console_scripts": lines("console_scripts")},
)
