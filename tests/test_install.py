"""The package as a stranger gets it: built, installed outside the checkout, and run from there."""

import shutil
import subprocess
import sys
import sysconfig
import venv

import pandas as pd
import pytest
from conftest import ROOT, hospital_export

from riga_mieo.cli import main


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs(tmp_path, source):
    "The new environment borrows this one's libraries, which are gigabytes, but cannot see its copy of our package."

    def run(*words, cwd=tmp_path):
        return subprocess.run(words, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout

    copy, home = tmp_path / "copy", tmp_path / "environment"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", copy)
    else:
        for command in ("init", "add .", "-c user.name=test -c user.email=test@example.invalid commit -m copy"):
            run("git", *command.split(), cwd=copy)
    venv.create(home)
    (next(home.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{copy.as_uri()}"
    run(home / "bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed", package)
    shutil.rmtree(copy)
    assert str(home) in run(home / "bin/python", "-c", "import riga_mieo; print(riga_mieo.__file__)")

    command = home / "bin/riga-mieo"
    assert "agree with the published" in run(command, "verify", ROOT / "results")
    hospital_export().to_csv(tmp_path / "export.csv", index=False)
    run(
        command,
        "analyze",
        "export.csv",
        *["--target=status", "--out=own", "--jobs=1", "-p", "folds", "2", "-p", "repeats", "1", "-p", "epochs", "1"],
    )
    run(command, "reproduce", "riga", "--jobs=1", "-p", "datasets", "simulated-madelon", "-p", "augmentations", "smote")
    assert (tmp_path / "own/model/model.json").exists() and (tmp_path / "runs/demo/tables/riga_table1.csv").exists()


@pytest.mark.parametrize(("shift", "message"), [(0.005, None), (0.1, "does not agree")])
def test_verify_allows_noise_and_refuses_a_mismatch(tmp_path, capsys, shift, message):
    theirs = shutil.copytree(ROOT / "results", tmp_path / "theirs", ignore=shutil.ignore_patterns("figures"))
    table = pd.read_csv(file := theirs / "tables" / "riga_table1.csv")
    table.loc[0, "auc_mean"] += shift
    table.to_csv(file, index=False)
    if message is None:
        main(["verify", str(theirs)])
    else:
        with pytest.raises(SystemExit, match=message):
            main(["verify", str(theirs)])
    assert ("riga_table1: madelon" if message else "agree with the published") in capsys.readouterr().out


def test_verify_refuses_other_settings_and_other_folders(tmp_path, capsys):
    with pytest.raises(SystemExit, match="not a run folder"):
        main(["verify", str(tmp_path)])
    (tmp_path / "run.json").write_text(
        (ROOT / "results/run.json").read_text().replace('"preset": "paper"', '"preset": "demo"')
    )
    with pytest.raises(SystemExit, match="does not agree"):
        main(["verify", str(tmp_path)])
    assert "other settings" in capsys.readouterr().out
