title: Which errors should a line make small?
description: |
  Least squares gives one line for predicting water content from depth, and another for predicting
  depth from water content. Both pass through the two means. The data and the argument are from
  Norman MacLeod's lecture *Bivariate Regression, Modeling & Testing of Earth Science Data*.

data:
  path: data/mud.csv
  columns:
    depth: {label: Depth, unit: ft}
    water: {label: Water content, unit: g/100 g}

steps:
  - {id: means, type: describe, columns: [depth, water]}
  - {id: choices, type: compare_lines, x: depth, y: water}

  - id: water
    type: regression
    title: To predict water content, make its errors small
    x: depth
    y: water
    show_residuals: true
    figures: [fit, "null"]

  - id: depth
    type: regression
    title: To predict depth, make its errors small
    x: water
    y: depth
    show_residuals: true
    figures: [fit]
