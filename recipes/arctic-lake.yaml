title: How does grain size change with depth in an Arctic lake?
description: |
  Sand, silt and clay in 39 samples from the floor of Stanwell-Fletcher Lake, Somerset Island. The
  data are from Coakley and Rust (1968), *Journal of Sedimentary Petrology* 38, 1290-1300, as given
  in Data 5 of Aitchison (1986).

data:
  path: data/arctic_lake.csv
  columns:
    sand: {label: Sand, unit: "%"}
    silt: {label: Silt, unit: "%"}
    clay: {label: Clay, unit: "%"}
    depth: {label: Water depth, unit: m}
  compositions:
    texture: [sand, clay, silt]   # left, top and right, as sedimentologists draw them

transforms:
  - {type: log, columns: depth}

steps:
  - id: samples
    type: ternary
    columns: texture
    color: depth

  - id: fining
    type: compositional_regression
    columns: texture
    x: log_depth
    denominator: clay
    predict: [{depth: 15}, {depth: 40}, {depth: 100}]
    closure: ignore               # only to draw the fit of the raw percentages beside it
    note: |
      A straight line through each raw percentage would predict less than no sand in the deepest
      water, as the last figure shows.
    expect:
      reject: true
      coefficients: {sand: {log_depth: {estimate: {near: -2.743, within: 0.001}}}}

  - id: curve
    type: nlpca
    title: Do the log-ratios themselves bend?
    columns: texture
    color: depth
    figures: [curve]
