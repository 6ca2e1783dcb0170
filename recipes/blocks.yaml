title: What do six measurements of a block come down to? (generated data)
description: |
  **The 25 blocks are generated, not measured**, after section 8.1.2 of David Heslop's statistics
  text for geoscientists. Three edges give three more measurements, so the six must repeat each
  other. Principal components reduce them to size and shape.

data:
  path: data/blocks.csv
  id: block
  columns:
    long: {label: Long edge, unit: cm}
    middle: {label: Middle edge, unit: cm}
    short: {label: Short edge, unit: cm}

transforms:
  - {id: d, type: derive, name: Diagonal, formula: sqrt(long**2 + middle**2 + short**2), unit: cm}
  - {id: f, type: derive, name: Flatness, formula: (long + middle) / short}
  - {id: s, type: derive, name: Area/volume, formula: 2 / long + 2 / middle + 2 / short}
  - {id: z, type: zscore, columns: [long, middle, short, Diagonal, Flatness, Area/volume]}

steps:
  - {id: edges, type: scatter, title: The blocks, x: long, y: middle, z: short, label: block}

  - id: repeats
    type: correlation
    title: How far do the measurements repeat each other?
    columns: [long, middle, short, Diagonal, Flatness, Area/volume]

  - id: axes
    type: pca
    title: Size and shape
    note: The measurements differ in unit, so each is standardised first.
    columns: z
    label: block
