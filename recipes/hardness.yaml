title: Is a step on Mohs's scale always the same size?
description: |
  Mohs's scale puts ten minerals in order, but says nothing of how much harder each is than the last.
  The table is from section 2.4.3 of David Heslop's statistics text for geoscientists.

data:
  table: |
    mineral,mohs,absolute
    Talc,1,1
    Gypsum,2,2
    Calcite,3,9
    Fluorite,4,21
    Apatite,5,48
    Orthoclase,6,72
    Quartz,7,100
    Topaz,8,200
    Corundum,9,400
    Diamond,10,1500
  id: mineral
  columns:
    mohs: {label: Mohs hardness, scale: ordinal}
    absolute: {label: Absolute hardness}

steps:
  - {id: steps, type: scatter, x: mohs, y: absolute, label: mineral}

  - id: order
    type: correlation
    note: An ordinal column has ranks and no distances, so only a rank correlation is allowed.
    columns: [mohs, absolute]
    method: spearman
    figures: false
