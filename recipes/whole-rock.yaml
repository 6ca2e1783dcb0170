title: Three lava suites, from analyses to an age
description: |
  **Generated data**, not measurements: 42 lavas in three suites, with iron reported in two ways,
  rare earths, and Rb-Sr isotopes for one suite, which was given an age of 420 Ma.

data:
  path: data/lavas.csv
  header: 3
  units: 4
  id: sample
  columns:
    suite: {label: Suite}
    Rb87_Sr86: {label: ⁸⁷Rb/⁸⁶Sr}
    Sr87_Sr86: {label: ⁸⁷Sr/⁸⁶Sr}
  compositions:
    majors: [SiO2, TiO2, Al2O3, FeOt, MnO, MgO, CaO, Na2O, K2O, P2O5]

transforms:
  - {id: iron, type: total_iron, feo: FeO, fe2o3: Fe2O3, fe2o3t: Fe2O3t}
  - {id: cn, type: normalize, columns: La..Lu, reference: chondrite}

steps:
  - id: rock
    type: tas
    note: |
      This comes before the closure below, so that it can check the totals as they were analysed.
    columns: majors
    color: suite

  - id: volatile_free
    type: close
    columns: majors

  - id: harker
    type: scatter
    title: Harker diagrams
    x: SiO2
    y: [TiO2, Al2O3, FeOt, MgO, CaO, Na2O, K2O, P2O5, MnO]
    color: suite

  - id: rare_earths
    type: spider
    columns: cn
    color: suite

  - {id: total_alkalis, type: derive, name: Alkalis, formula: Na2O + K2O, unit: wt%}

  - id: afm
    type: ternary
    title: AFM diagram of the subalkaline suites
    columns: [Alkalis, FeOt, MgO]
    where: "suite != 'alkaline'"
    color: suite
    boundary: irvine_baragar

  - id: suites
    type: discriminant
    title: Do the major oxides tell the suites apart?
    columns: majors
    group: suite

  - id: isochron
    type: regression
    title: Rb-Sr isochron of the calc-alkaline suite
    where: "suite == 'calc-alkaline'"
    method: york
    x: Rb87_Sr86
    y: Sr87_Sr86
    x_error: Rb87_Sr86_sd
    y_error: Sr87_Sr86_sd
    decay_constant: 1.3972e-11  # per year; Villa et al. (2015)
