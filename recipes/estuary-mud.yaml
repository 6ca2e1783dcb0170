title: Does estuary mud dry out with depth?
description: |
  Water content down a core of Louisiana estuary mud, in grams per 100 g of solids. The data are
  from Norman MacLeod's lecture *Bivariate Regression, Modeling & Testing of Earth Science Data*.

data:
  path: data/mud.csv
  columns:
    depth: {label: Depth, unit: ft}
    water: {label: Water content, unit: g/100 g}

steps:
  - id: compaction
    type: regression
    x: depth
    y: water
    note: Depth was chosen, not measured with error, so least squares is the way to fit a line.
    expect: {slope: {at_most: 0}, reject: true}
