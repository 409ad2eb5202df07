# The book's reading order. `make docs` copies this file beside the pages that book.py gathers.
project:
  type: website
  render: ["*.md", "*.ipynb", data/README.md]  # a README is left out unless it is named

format:
  html:
    html-math-method: mathml  # MathJax would come from the network
    html-table-processing: none  # or Quarto would number the tables, unlike the papers
    include-in-header:
      text: <style>.cell-output :is(td, th) { padding:.15rem .5rem; border-bottom:1px solid lightgrey; font-size:.8rem }</style>
    toc: true
    toc-expand: 2
    code-overflow: scroll
    grid: {body-width: 1080px}  # for lines of 120 characters

website:
  title: riga-mieo
  page-navigation: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - index.md
      - nbs/index.ipynb
      - section: Using it
        contents:
          - docs/results.md
          - docs/your-data.md
          - docs/usage.md
          - docs/python.md
          - docs/methods.md
          - docs/map.md
          - docs/choices.md
          - docs/speed.md
          - data/README.md
      - section: The papers, run
        contents:
          - nbs/papers/riga.ipynb
          - nbs/papers/mieo.ipynb
          - nbs/papers/beyond.ipynb
          - nbs/papers/your_data.ipynb
      - section: RIGA
        contents:
          - nbs/riga/1_transform.ipynb
          - nbs/riga/layout.ipynb
          - nbs/riga/2_augment.ipynb
          - nbs/riga/cells.ipynb
          - nbs/riga/patches.ipynb
          - nbs/riga/cgan.ipynb
          - nbs/riga/vqvae.ipynb
          - nbs/riga/priors.ipynb
          - nbs/riga/vqgan.ipynb
          - nbs/riga/balancing.ipynb
          - nbs/riga/baselines.ipynb
          - nbs/riga/3_classify.ipynb
          - nbs/riga/4_network.ipynb
          - nbs/riga/discretise.ipynb
          - nbs/riga/bic.ipynb
          - nbs/riga/search.ipynb
          - nbs/riga/protocol.ipynb
          - nbs/riga/tables.ipynb
          - nbs/riga/pictures.ipynb
          - nbs/riga/figures.ipynb
      - section: MIEO
        contents:
          - nbs/mieo/1_autoencoder.ipynb
          - nbs/mieo/network.ipynb
          - nbs/mieo/outliers.ipynb
          - nbs/mieo/example.ipynb
          - nbs/mieo/2_classify.ipynb
          - nbs/mieo/3_impute.ipynb
          - nbs/mieo/refiner.ipynb
          - nbs/mieo/twins.ipynb
          - nbs/mieo/gaps.ipynb
          - nbs/mieo/peers.ipynb
          - nbs/mieo/settings.ipynb
          - nbs/mieo/tasks.ipynb
          - nbs/mieo/search.ipynb
          - nbs/mieo/studies.ipynb
          - nbs/mieo/tables.ipynb
          - nbs/mieo/figures.ipynb
      - section: Beyond the papers
        contents:
          - nbs/beyond/compare.ipynb
          - nbs/beyond/controls.ipynb
          - nbs/beyond/cox.ipynb
          - nbs/beyond/fitting.ipynb
          - nbs/beyond/contest.ipynb
          - nbs/beyond/committee.ipynb
          - nbs/beyond/guided.ipynb
          - nbs/beyond/blocks.ipynb
          - nbs/beyond/mixing.ipynb
          - nbs/beyond/risk.ipynb
          - nbs/beyond/settings.ipynb
          - nbs/beyond/plan.ipynb
          - nbs/beyond/risk_study.ipynb
          - nbs/beyond/together.ipynb
          - nbs/beyond/checks.ipynb
          - nbs/beyond/claims.ipynb
          - nbs/beyond/tables.ipynb
      - section: Common ground
        contents:
          - nbs/data/columns.ipynb
          - nbs/data/codec.ipynb
          - nbs/data/features.ipynb
          - nbs/training.ipynb
          - nbs/fidelity.ipynb
          - nbs/calibration.ipynb
      - section: Public data
        contents:
          - nbs/data/cohorts.ipynb
          - nbs/data/follow_up.ipynb
          - nbs/data/simulated.ipynb
          - nbs/data/networks.ipynb
          - nbs/data/sources.ipynb
          - nbs/data/parsers.ipynb
          - nbs/data/files.ipynb
      - section: Your own data
        contents:
          - nbs/data/reading.ipynb
          - nbs/data/formats.ipynb
          - nbs/data/values.ipynb
          - nbs/data/roles.ipynb
          - nbs/data/outcome.ipynb
          - nbs/data/own.ipynb
          - nbs/data/writing.ipynb
          - nbs/own/analysis.ipynb
          - nbs/own/describing.ipynb
          - nbs/own/wording.ipynb
          - nbs/own/model.ipynb
          - nbs/own/members.ipynb
          - nbs/own/export.ipynb
          - nbs/own/applying.ipynb
          - nbs/own/completing.ipynb
      - section: Running a study
        contents:
          - nbs/study/splits.ipynb
          - nbs/study/intervals.ipynb
          - nbs/study/measures.ipynb
          - nbs/study/verdicts.ipynb
          - nbs/study/runner.ipynb
          - nbs/study/steps.ipynb
          - nbs/study/keys.ipynb
          - nbs/study/store.ipynb
          - nbs/study/parameters.ipynb
          - nbs/study/opening.ipynb
          - nbs/study/report.ipynb
          - nbs/study/folder.ipynb
          - nbs/study/style.ipynb
          - nbs/study/charts.ipynb
          - nbs/study/risk_charts.ipynb
          - nbs/study/verify.ipynb
          - nbs/launch.ipynb
          - nbs/cli.ipynb
      - section: The project
        contents:
          - docs/developing.md
          - CONTRIBUTING.md
          - CHANGELOG.md
