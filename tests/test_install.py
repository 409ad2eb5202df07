"""The package as a stranger gets it: built, installed outside the checkout, and run from there."""

import shutil
import subprocess
import sys
import venv

import pytest
from conftest import ROOT, hospital_export


def run(*words, cwd):
    return subprocess.run(words, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def working_tree_as_repository(copy):
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.invalid commit -m copy"):
        run("git", *command.split(), cwd=copy)
    return copy


@pytest.mark.slow
def test_a_wheel_and_a_git_url_install_into_a_clean_environment_and_run(tmp_path, request):
    "Only what the package declares is installed, at the lock file's versions. This needs a package index."
    copy, home = working_tree_as_repository(tmp_path / "copy"), tmp_path / "environment"
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", copy, cwd=tmp_path)
    venv.create(home, with_pip=True)
    request.addfinalizer(lambda: shutil.rmtree(home))  # it is gigabytes
    pip, command = home / "bin/pip", home / "bin/riga-mieo"

    for name, package in {"wheel": next(tmp_path.glob("*.whl")), "git": f"git+{copy.as_uri()}"}.items():
        (folder := tmp_path / name).mkdir()
        run(pip, "install", "--constraint", ROOT / "requirements.lock", package, cwd=folder)
        assert not {"nbdev", "pytest", "distributed"} & set(run(pip, "list", cwd=folder).split())
        assert str(home) in run(home / "bin/python", "-c", "import riga_mieo; print(riga_mieo.__file__)", cwd=folder)

        assert "agree with the published" in run(command, "verify", ROOT / "results", cwd=folder)
        run(command, "reproduce", cwd=folder)
        assert all((folder / f"runs/demo/tables/{t}.csv").exists() for t in ("riga_table1", "mieo_table1", "claims"))
        hospital_export().to_csv(folder / "export.csv", index=False)
        small = ["--jobs=1", "-p", "folds", "2", "-p", "repeats", "1", "-p", "epochs", "1"]
        run(command, "analyze", "export.csv", "--target=status", "--out=own", *small, cwd=folder)
        assert "160 rows" in run(command, "predict", "own/model", "export.csv", "--out=risks.csv", cwd=folder)
        run(pip, "uninstall", "--yes", "riga-mieo", cwd=folder)
