title: Bedrock and a buried vein in a soil survey
description: |
  **Generated data**, not measurements: 216 soils on a 250 m grid over three bedrocks, as a
  laboratory would return them, with detection limits and codes. Bedrock sets most of the
  chemistry, so it is mapped first, and then levelled away to show what it cannot explain.

data:
  path: data/soil_survey.csv
  header: 3
  units: 4
  id: sample
  coordinates: [easting, northing]
  missing: [-9999, I.S.]
  columns:
    easting: {label: Easting, scale: interval}
    northing: {label: Northing, scale: interval}
    bedrock: {label: Bedrock}
  compositions:
    metals: [Cu, Pb, Zn, Ni, Co, Cr, As, Sb, Mo]

steps:
  - id: as_assayed
    type: describe
    title: The assays as received
    columns: metals

  - id: filled
    type: replace_censored
    columns: metals
    method: lrem

  - id: axes
    type: pca
    title: What varies together
    note: |
      The composition is given by its name, so this works on log-ratios, and dilution by quartz
      drops out.
    columns: metals
    color: bedrock

  - id: scores
    type: map
    title: Map of the first component
    column: axes_1

  - id: groups
    type: kmeans
    title: Do the soils fall into the mapped bedrocks?
    columns: metals
    k: 3
    compare: bedrock

  - id: ratios
    type: clr
    columns: metals

  - id: levelled
    type: zscore
    note: |
      Each soil is compared with others on its own bedrock. The median and MAD ignore the anomaly
      itself.
    columns: [ratios_As, ratios_Sb, ratios_Pb]
    by: bedrock
    robust: true

  - id: anomalies
    type: outliers
    title: Soils that their bedrock does not explain
    columns: levelled

  - id: targets
    type: map
    title: Map of levelled arsenic
    column: levelled_As

  - id: for_gis
    type: export
    columns: [sample, easting, northing, bedrock, axes_1, axes_2, groups_cluster, levelled, anomalies_flag]
