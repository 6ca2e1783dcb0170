title: Does a new lava belong with the Skye basalts?
description: |
  Alkalis (A), iron oxides (F) and magnesia (M) in 23 lavas from the Isle of Skye, closed to 100%.
  The analyses are by Thompson, Esson and Duncan (1972), *Journal of Petrology* 13, 219-253, as
  given in Data 6 of Aitchison (1986). The question and the new lava are from David Heslop's
  statistics text for geoscientists.

data:
  path: data/skye_afm.csv
  compositions:
    afm: [A, F, M]

steps:
  - {id: lavas, type: ternary, title: The lavas, columns: afm}

  - id: average
    type: composition_summary
    title: The average lava
    columns: afm
    note: |
      The lavas follow a curve, so their arithmetic mean falls off their trend. The centre stays on
      it.
    expect: {center: {F: {near: 56.65, within: 0.01}}}

  - id: trend
    type: pca
    title: The trend of the suite
    columns: afm
    note: |
      Given by its name, a composition is analysed in centred log-ratios, so no part has to be the
      denominator.

  - id: raw
    type: pca
    title: What goes wrong with the raw percentages
    columns: [A, F, M]
    closure: ignore
    figures: [ternary, biplot]

  - id: new_lava
    type: confidence_region
    title: Does the new lava belong?
    columns: afm
    points:
      new lava: {A: 25, F: 45, M: 30}
    note: |
      One specimen is judged by the prediction region. The region for the centre would reject most
      of the lavas.
    expect: {points: {new lava: {reject: true}}}

  - id: center
    type: confidence_region
    title: Could the arithmetic mean be the true centre?
    columns: afm
    kind: mean
    coverage: 0.95
    points:
      arithmetic mean: {A: 26.8, F: 53.7, M: 19.4}
    figures: [ternary]
