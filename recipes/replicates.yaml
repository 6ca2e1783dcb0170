title: Six spots on each of ten garnets
description: |
  Is garnet richer in magnesium in one metamorphic zone than in the other? Spots on one specimen are not separate
  evidence about its zone, and `nested_in` says so. The data are generated, with no difference between the zones.
  Add `independent: true` under `data` to see the false one that counting every spot finds.

data:
  path: data/garnet_spots.csv
  nested_in: specimen
  columns:
    MgO..MnO: {unit: wt%}
    pressure: {label: Pressure, unit: kbar}

steps:
  - {id: summary, type: describe, columns: MgO..MnO, group: zone}
  - {id: zones, type: t_test, column: MgO, group: zone, figures: [data]}
  - {id: pressure, type: regression, x: pressure, y: MgO, color: zone, figures: [fit]}
  - {id: calcium, type: correlation, columns: [MgO, CaO], color: specimen, figures: [scatter]}
