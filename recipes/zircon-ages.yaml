title: Zircon ages of three tuffs and three sandstones
description: |
  Generated U-Pb ages. The grains of a tuff should share one age, so they are averaged by their
  errors, which the heading gives as 2σ. Those of a sandstone come from many sources, so their whole
  distributions are drawn and compared.

data:
  path: data/tuff_zircons.csv
  id: Grain

tables:
  detrital: {path: data/detrital_zircons.csv, id: Grain}

steps:
  - id: tuffs
    type: weighted_mean
    title: The age of each tuff
    column: Age (Ma)
    error: 2σ
    by: Bed
    note: The grains of the lower tuff were generated with a true spread of 1.1 Ma, as if they grew over a long time.

  - id: spectra
    type: density
    title: The detrital ages
    table: detrital
    column: Age (Ma)
    group: Sandstone

  - id: sources
    type: ks_test
    title: Do the sandstones share their sources?
    table: detrital
    column: Age (Ma)
    group: Sandstone
