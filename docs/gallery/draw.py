"""Draws the pictures that docs/gallery.md shows, each named as RECIPE.STEP.FIGURE.png."""

import io
import re
from pathlib import Path

from PIL import Image

import geopipe
from geopipe.figures.drawing import draw

HERE = Path(__file__).parent
WIDTH_MM, DPI, COLORS = 90, 115, 64

for old in HERE.glob("*.png"):
    old.unlink()
for recipe, step, name in re.findall(
    r"gallery/([\w-]+)\.(\w+)\.(\w+)\.png", HERE.with_suffix(".md").read_text("utf-8")
):
    record = geopipe.run(HERE.parents[1] / "recipes" / f"{recipe}.yaml", formats=())._record
    figures = next(run for run in record.steps if run.id == step).outcome.all_figures()
    figure = next(figure for key, figure in figures.items() if key.partition(".")[0] == name)
    picture = Image.open(io.BytesIO(draw(figure, "png", WIDTH_MM, DPI))).convert("RGB")
    picture.quantize(COLORS, Image.Quantize.FASTOCTREE).save(HERE / f"{recipe}.{step}.{name}.png", optimize=True)
