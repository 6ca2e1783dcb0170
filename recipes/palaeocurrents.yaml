title: Palaeocurrents in the Belford Anticline
description: |
  Three sets of cross-bed azimuths from New South Wales (Fisher and Powell 1989). The ordinary mean
  of 350° and 010° is due south, so the column is declared as a direction, and averaged as vectors.

data:
  path: data/belford_palaeocurrents.csv
  columns:
    azimuth: {label: cross-bed azimuth, scale: direction}

steps:
  - id: flow
    type: circular
    title: All readings
    column: azimuth

  - id: sets
    type: circular
    title: Each set by itself
    column: azimuth
    by: set
    sector: 20
