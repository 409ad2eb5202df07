"""Every figure that the README's findings and the results page quote, written again from `results/`."""

import re

import pandas as pd
import pytest
from conftest import ROOT

from riga_mieo.beyond.settings import CLINICAL_TABLES, DEVELOPED_ON
from riga_mieo.riga.tables import published
from riga_mieo.study.folder import read_record
from riga_mieo.study.intervals import with_interval

RECORD = read_record(ROOT / "results")["papers"]
RIGA, MIEO, BEYOND = (RECORD[paper]["parameters"] for paper in ("riga", "mieo", "beyond"))
NHANES, FLCHAIN = "nhanes (stand-in)", "flchain (stand-in)"
GENERATORS = ["cgan", "vqvae", "vqgan"]


def table(name, *index):
    return pd.read_csv(ROOT / "results" / "tables" / f"{name}.csv").set_index(list(index)).sort_index()


def line(title, values, form=".3f"):
    return "| " + " | ".join([str(title), *(v if isinstance(v, str) else f"{v:{form}}" for v in values)]) + " |"


def riga():
    yield f"on {RECORD['riga']['hardware']['cores']} CPU cores"
    yield f"{RIGA['repeats']} repeats (CTGAN has one)"
    baseline = table("riga_baseline", "dataset").loc[["madelon", "mi", "darwin", "darwin-full"]]
    yield from (line("ours", baseline["auc_mean"]), line("paper", baseline["paper_auc"]))

    gains = table("riga_gains", "dataset", "classifier", "augmentation")
    text, public = with_interval(gains, signed=True), gains.loc[baseline.index, :, GENERATORS]
    yield f"Of {len(public)} RIGA results on the paper's public tables, {(public['low'] > 0).sum()} gains"
    yield f"CNN + VQ-VAE on mi, by {text['mi', 'cnn', 'vqvae']}"
    best = "madelon", "xgboost", "vqgan"
    yield f"VQGAN changes AUC by {text[best]}, against a published {gains['paper_gain'][best]:+.3f}"
    losses = -gains.loc[("mi", "xgboost", GENERATORS), "mean"]
    yield f"mean AUC, by {losses.min():.2f} to {losses.max():.2f}"
    yield f"{text['mi', 'xgboost', 'ctgan']} at {RIGA['epochs']} epochs"
    yield f"{text['mi', 'xgboost', 'ctgan-300']} at its own default of 300"

    networks = table("riga_networks", "dataset", "augmentation").loc["mi"]
    size, change = networks["blanket"], networks["change_in_log_likelihood"]
    yield f"from {size['none']} member to between {size[GENERATORS].min()} and {size[GENERATORS].max()}"
    yield f"grows it to {size['random']}"
    yield f"changes by {change['vqvae']}, and with copies by {change['random']}"


def mieo():
    scores = table("mieo_comparison", "method", "dataset")
    yield f"balanced accuracy over {MIEO['repeats']} splits"
    for method in ("MIEO+ANN", "ANN", "logistic regression", "XGBoost"):
        yield line(method, scores["balanced accuracy"][method][[NHANES, FLCHAIN]].str[:5])
    yield line("MIEO+ANN's gain over ANN", scores["gain in balanced accuracy"]["MIEO+ANN"][[NHANES, FLCHAIN]])
    few = table("mieo_labels", "dataset", "labels", "method")["gain in balanced accuracy"][NHANES, 150, "MIEO+ANN"]
    yield f"At 150 labels on nhanes the gain over ANN is {few}"

    wins = table("mieo_imputation_best_peer", "mechanism")["no_higher"]
    assert wins[["MCAR", "MAR"]].all() and not wins["MNAR"].any()
    yield "({:.0%}, {:.0%} and {:.0%} hidden)".format(*MIEO["missing_shares"])
    yield f"{MIEO['forest_trees']} trees and {MIEO['forest_rounds']} rounds"
    twins = table("mieo_twins", "dataset", "rows")
    ours, least = (twins.loc[NHANES, rows] for rows in ("twins of the cohort", "shuffled columns"))
    yield f"error {ours['correlations']:.3f}, against {least['correlations']:.3f}"
    yield f"with an AUC of {ours['detection']:.3f}"
    yield f"{twins['copies'][FLCHAIN, 'twins around patients']:.0%} of twins"


def verdict():
    rates = table("beyond_verdict_simulation", "true gain", "correlation of scores", "methods compared").iloc[:, 0]
    yield f"In {BEYOND['simulated_cohorts']} simulated cohorts with 300 events"
    yield from (f"at most {rates[0].max():.1%} of the time", f"a true gain of {rates.index[-1][0]}")
    yield from (line(alike, rates[0.05][alike]) for alike in (0.8, 0.5))
    yield re.search(r"by [\d.]+ to [\d.]+, with a median of \d\.\d+", str(RECORD["beyond"]["outline"]))[0]


def sampler():
    yield f"{BEYOND['sampler_folds']} folds × {BEYOND['sampler_repeats']} repeats"
    aucs = table("beyond_sampler", "dataset").loc[["madelon", "darwin-full", "darwin", "mi"]]
    titles = {"none": "no augmentation", "GuidedSampler": "GuidedSampler", "its AUC": "the best control on that table"}
    yield from (line(title, aucs[column]) for column, title in titles.items())
    theirs = published()[lambda cells: cells["augmentation"].isin(GENERATORS)].groupby("dataset")["auc"].max()
    yield line("RIGA's best, as published", theirs[["madelon", "darwin", "darwin", "mi"]])
    chosen = table("beyond_sampler_choices", "dataset").loc["mi"]
    yield f"no rows in {chosen['none']} of {chosen[['blocks', 'none', 'swap']].sum()} folds"

    yield f"On {len(CLINICAL_TABLES)} other clinical tables"
    yield f"all {len(CLINICAL_TABLES)} | the {len(set(CLINICAL_TABLES) - set(DEVELOPED_ON))} kept back"
    means = table("beyond_sampler_means", "method")
    assert means["harms"]["GuidedSampler"] == 0
    for method in ("extra trees", "GuidedSampler", "regularised XGBoost", "SMOTE", "ADASYN"):
        yield line(method, means.loc[method, ["mean gain", "on kept-back tables"]], ".4f")
    change = table("beyond_sampler_ablation", "change")["mean"]
    yield f"by {change['always swapping']:+.3f}, and a fixed dose by {change['a fixed dose of 1000']:+.3f}"
    yield f"changes the mean by {change['no feedback']:+.3f}"


def risk():
    yield from (f"over {BEYOND['risk_splits']} of MIEO's splits", "the same, 150 labels")
    means = table("beyond_risk_means", "dataset", "labels", "method")
    cases = [means.loc[case] for case in [(NHANES, "all"), (NHANES, "150"), (FLCHAIN, "all")]]
    patterns = {"ANN": "ANN$", "the best control": "(?!.*ANN|Risk)", "RiskClassifier": "RiskClassifier$"}
    for title, pattern in (patterns | {"without its MIEO part": ".*without MIEO"}).items():
        best = [case[case.index.str.match(pattern)].nlargest(1, "AUC").iloc[0] for case in cases]
        yield line(title, ["{:.3f} / {:.3f}".format(*scores) for scores in best])
    gains = table("beyond_risk_gains", "dataset", "labels", "over")["gain"][NHANES, :, "regularised XGBoost, refitted"]
    yield f"on nhanes, {gains['all']} in AUC. With 150 it leads by {gains['150']}"
    risks = table("beyond_risk_calibration", "dataset", "method").loc[NHANES]
    yield f"On nhanes, {risks['observed_risk'].iloc[0]:.3f} of all patients"
    yield "is {:.3f} with follow-up, and {:.3f} from".format(*risks["mean_risk"][["RiskClassifier", "labels alone"]])
    both = table("beyond_together", "method", "scored on")["gain over RIGA"]["MIEO + RIGA, everyone"]
    yield "{} on held-out complete cases, and {} on patients with gaps".format(*both)


def claims():
    counts = table("beyond_claim_counts", "paper")
    statuses = counts.loc["RIGA", ["reproduced", "not reproduced", "inconclusive", "needs private data"]]
    yield "{} are reproduced, {} are not, {} are inconclusive and {} need private data".format(*statuses)
    yield f"All {counts.loc['MIEO'].sum()} of MIEO's"
    yield f"t-SNE gains {table('beyond_layouts', 'dataset')['gain']['madelon']}"
    leak = table("beyond_augmenting_first", "dataset", "augmentation").loc["madelon", "smote"]
    yield "on madelon from {:.3f} to {:.3f}".format(*leak)
    false = table("beyond_edges", "network", "augmentation")["false edges"]["alarm (simulated)"]
    yield "{:.0f} with VQ-VAE and {:.0f} with copied rows, against {:.0f}".format(*false[["vqvae", "random", "none"]])


def readme():
    madelon = table("riga_baseline", "dataset").loc["madelon"]
    yield f"{madelon['auc_mean']:.3f} on Madelon, where the paper has {madelon['paper_auc']:.3f}"
    yield f"changes by {table('mieo_comparison', 'method', 'dataset')['gain in balanced accuracy']['MIEO+ANN', NHANES]}"
    yield f"to {table('beyond_sampler', 'dataset')['GuidedSampler']['madelon']:.3f} on Madelon"
    yield f"on {len(BEYOND['sampler_tables'])} tables"
    speed = (ROOT / "docs" / "speed.md").read_text(encoding="utf-8")
    yield re.search(r"8703 × 360 .* pyAgrum, .*? \| (\S+x) \|", speed)[1] + " as fast as pyAgrum"


@pytest.mark.filterwarnings("ignore::pandas.errors.PerformanceWarning")
@pytest.mark.parametrize(
    ("name", "part", "sections"),
    [
        ("README.md", r"## What we found.*## Docs", [readme]),
        ("docs/results.md", r".*", [riga, mieo, verdict, sampler, risk, claims]),
    ],
    ids=["README", "results"],
)
def test_each_figure_is_ours_and_none_is_left_unchecked(name, part, sections):
    text = " ".join(re.search(part, (ROOT / name).read_text(encoding="utf-8"), flags=re.S)[0].split())
    phrases = [phrase for section in sections for phrase in section()]
    assert [phrase for phrase in phrases if phrase not in text] == []
    rest = re.sub("|".join(map(re.escape, phrases)) + r"|Table 1|95%|\]\(.*?\)|`.*?`", "", text)
    assert re.findall(r".{0,30}\d.{0,30}", rest) == []


def test_the_data_page_describes_the_tables_that_were_used():
    text = " ".join((ROOT / "data" / "README.md").read_text(encoding="utf-8").split())
    sizes = [table("riga_data", "dataset"), table("mieo_data", "dataset").rename(columns={"columns": "features"})]
    for title, size in pd.concat(sizes).iterrows():
        assert f"`{title.split()[0]}` | {size['rows']:.0f} × {size['features']:.0f} |" in text
    labelled = sizes[1].loc[NHANES, ["positive", "negative"]]
    assert f"rows, {labelled['positive'] / labelled.sum():.1%}, is not the risk" in text
    assert f"incidence is {table('beyond_risk_calibration', 'dataset')['observed_risk'][NHANES].iloc[0]:.1%}" in text
