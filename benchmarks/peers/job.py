"""The work of job.yaml as a careful script would do it, with no checks: job.py TABLE FOLDER RESAMPLES."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples
from statsmodels.regression.linear_model import OLS

table, folder, resamples = pd.read_csv(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
folder.mkdir(exist_ok=True)
rng = np.random.default_rng(1)
oxides = table.loc[:, "SiO2":"P2O5"]
depth, ratio = table["depth"].to_numpy(), np.log(table["SiO2"] / table["MgO"]).to_numpy()
by_rock = {rock: values.to_numpy() for rock, values in table.groupby("rock")["depth"]}
logs = np.log(oxides.to_numpy())
centred = logs - logs.mean(axis=1)[:, None]

line = OLS(ratio, np.column_stack([np.ones(len(depth)), depth])).fit()
ends = np.linspace(depth.min(), depth.max(), 50)
band = line.get_prediction(np.column_stack([np.ones(50), ends])).conf_int()
slope = np.copysign(ratio.std() / depth.std(), line.params[1])
drawn = rng.integers(len(depth), size=(resamples, len(depth)))
limits = np.quantile(ratio[drawn].std(axis=1) / depth[drawn].std(axis=1), [0.025, 0.975]) if resamples else ""
components = PCA().fit(centred)
scores = components.transform(centred)
clusters = KMeans(n_clusters=3, n_init=10, random_state=1).fit(centred)
some = rng.permutation(len(depth))[:5000]
widths = silhouette_samples(centred[some], clusters.labels_[some])

plots = {name: Figure(figsize=(6.3, 4.2)).subplots() for name in "abcdefgh"}
marker = "." if len(depth) <= 10_000 else ","  # lines without a stroke draw far faster than a scatter
plots["a"].hist(depth, 30)
plots["b"].boxplot(list(by_rock.values()), tick_labels=list(by_rock))
plots["c"].plot(depth, ratio, marker, ends, band, "-")
plots["d"].plot(line.fittedvalues, line.resid, marker)
corners = np.array([[0, 0], [0.5, 0.866], [1, 0], [0, 0]])
three = table[["FeO", "MgO", "CaO"]].to_numpy()
plots["e"].plot(*(three @ corners[:3] / three.sum(axis=1)[:, None]).T, marker, *corners.T, "k")
plots["f"].bar(range(9), components.explained_variance_ratio_)
plots["g"].plot(scores[:, 0], scores[:, 1], marker)
for name, tip in zip(oxides, components.components_[:2].T, strict=True):
    plots["g"].annotate(name, (0, 0), tip, arrowprops={"arrowstyle": "<-"})
plots["h"].plot(widths[np.lexsort((widths, clusters.labels_[some]))])
for name, axes in plots.items():
    axes.figure.savefig(folder / f"{name}.png", dpi=100)

parts = [
    oxides.describe().to_html(),
    stats.ttest_ind(by_rock["basalt"], by_rock["dacite"], equal_var=False),
    stats.f_oneway(*by_rock.values()),
    (line.params, line.conf_int(), line.pvalues, slope, limits),
    pd.DataFrame(components.components_).to_html(),
    pd.DataFrame(clusters.cluster_centers_).to_html(),
    *(f'<img src="{name}.png">' for name in plots),
]
(folder / "report.html").write_text("\n".join(f"<div>{part}</div>" for part in parts), encoding="utf-8")
answers = {"slope": slope, "first_axis": components.explained_variance_ratio_[0], "inertia": clusters.inertia_}
(folder / "answers.json").write_text(json.dumps(answers), encoding="utf-8")
