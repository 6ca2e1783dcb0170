title: Do longer iris sepals grow wider?
description: |
  Anderson's irises (Anderson 1935; Fisher 1936), after the worked example in David Heslop's
  statistics text for geoscientists. Within each species the answer is yes, yet the three species
  together hide it.

data:
  path: data/iris.csv
  columns:
    sepal_length: {label: Sepal length, unit: cm}
    sepal_width: {label: Sepal width, unit: cm}
    species: {label: Species}

steps:
  - id: setosa
    type: correlation
    title: In Iris setosa alone, a clear correlation
    where: species == "setosa"
    columns: [sepal_length, sepal_width]

  - id: width
    type: regression
    title: Least squares, with length as the cause
    where: species == "setosa"
    x: sepal_length
    y: sepal_width
    show_residuals: true
    figures: [fit]

  - id: length
    type: regression
    title: Least squares, with width as the cause
    where: species == "setosa"
    x: sepal_width
    y: sepal_length
    show_residuals: true
    figures: [fit]

  - id: choices
    type: compare_lines
    title: The line depends on which is called the cause
    note: |
      Neither measurement controls the other, and least squares gives a different line each way
      round.
    where: species == "setosa"
    x: sepal_length
    y: sepal_width

  - id: axis
    type: regression
    title: The reduced major axis treats both alike
    where: species == "setosa"
    method: rma
    x: sepal_length
    y: sepal_width
    bootstrap: 9999
    show_residuals: true
    figures: [fit]

  - id: mixed
    type: correlation
    title: Mixing the species hides the correlation
    columns: [sepal_length, sepal_width]
    color: species
    figures: [scatter]

  - id: within
    type: correlation
    title: Holding the species fixed brings it back
    columns: [sepal_length, sepal_width]
    control: species
    color: species
    figures: [scatter]
