"""The work of line.yaml, with no checks: line.py TABLE."""

import sys
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import linregress

path = Path(sys.argv[1])
table = pd.read_csv(path)
line = linregress(table["depth"], table["SiO2"])
axes = Figure().subplots()
axes.plot(table["depth"], table["SiO2"], "o")
axes.plot(table["depth"], line.intercept + line.slope * table["depth"])
axes.figure.savefig(path.with_suffix(".svg"))
path.with_suffix(".html").write_text(f'<p>{line}</p><img src="{path.stem}.svg">', encoding="utf-8")
