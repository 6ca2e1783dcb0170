title: Sieved sands from a coast
description: |
  How do the sands of a dune, a beach, a channel and a tidal flat differ? Each sample was shaken through sieves at
  half-phi steps. The data are generated, and are not measurements.

data: {path: data/beach_sieves.csv, id: sample}

steps:
  - {id: sieves, type: grain_size, title: Size and sorting, columns: 8000..pan, color: setting}
  - {id: settings, type: scatter, title: Sorting against mean size, x: sieves_mean, y: sieves_sorting, color: setting}
  - {id: sorting, type: rank_test, title: "Does sorting differ by setting?", column: sieves_sorting, group: setting}
