title: What drives the plates?
description: |
  The sizes, boundaries and speeds of twelve plates, from Forsyth and Uyeda (1975), after the
  worked example in David Heslop's statistics text for geoscientists. Ridges might push a plate,
  slabs pull it, and continents drag on it.

data:
  path: data/plates.csv
  id: plate
  columns:
    total_area: {label: Total area, unit: 10⁶ km²}
    continental_area: {label: Continental area, unit: 10⁶ km²}
    ridge_length: {label: Ridge length, unit: 10² km}
    trench_length: {label: Trench length, unit: 10² km}
    speed: {label: Speed, unit: cm/yr}

steps:
  - id: pairs
    type: correlation
    title: One pair at a time
    note: |
      The candidates overlap (r reaches 0.7 among them), so no single pair can say which of them
      matters.
    columns: total_area..speed

  - id: forces
    type: multiple_regression
    title: All four candidates together
    note: |
      Twelve plates are few for four predictors, so an effect that is not shown here may still
      exist.
    y: speed
    x: total_area..trench_length
    predict:
      - {total_area: 50, continental_area: 10, ridge_length: 60, trench_length: 40}
