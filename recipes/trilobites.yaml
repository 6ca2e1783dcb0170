title: Which line describes trilobite glabellae?
description: |
  Glabellar length and width in 18 genera, from Norman MacLeod's lecture *Bivariate Regression,
  Modeling & Testing of Earth Science Data*. Neither measurement causes the other, and both carry
  error, so the choice of line matters.

data:
  path: data/trilobites.csv
  id: genus
  columns:
    length: {label: Glabellar length}
    width: {label: Glabellar width}

steps:
  - id: choices
    type: compare_lines
    x: length
    y: width

  - id: prediction
    type: regression
    title: To predict width from length, least squares
    note: |
      Least squares puts all the error in the width, so it flattens the slope, but it predicts
      best.
    x: length
    y: width
    predict: [12]
    show_residuals: true
    figures: [fit]

  - id: shape
    type: regression
    title: To describe the shape, the reduced major axis
    note: This line is the same whichever measurement is called x, and whatever their units.
    method: rma
    x: length
    y: width
    slope: 1
    show_residuals: true
    figures: [fit]

  - id: major
    type: regression
    title: Where both share a unit and an error, the major axis
    method: ma
    x: length
    y: width
    show_residuals: true
    figures: [fit]
