title: Vegetation history from a lake core
description: |
  **Generated data**, not measurements: 60 pollen counts down a 6 m core, from tundra through
  forest to farmland, and two proxies measured at other depths. Neighbouring samples are not
  independent, which `order` tells every step.

data:
  path: data/lake_pollen.csv
  order: depth
  columns:
    depth: {label: Depth, unit: cm}
    lithology: {label: Lithology}

transforms:
  - id: proxies
    type: interpolate
    key: depth
    data:
      path: data/lake_proxies.csv
      columns:
        LOI: {label: Loss on ignition, unit: wt%}
        susceptibility: {label: Susceptibility, unit: 10⁻⁵ SI}

  - id: root
    type: hellinger
    note: The counts hold many zeros, which square roots of proportions take as they are.
    columns: Betula..Plantago

steps:
  - id: variety
    type: diversity
    note: Richness is rarefied while the table still holds counts.
    columns: Betula..Plantago
    rarefy: 250

  - id: percent
    type: close
    columns: Betula..Plantago

  - id: assemblages
    type: zones
    title: Pollen zones
    columns: root

  - id: diagram
    type: profile
    title: Pollen diagram
    columns: Betula..Plantago
    zones: assemblages

  - id: map
    type: nmds
    title: How alike are the zones?
    figures: [map, shepard]
    columns: Betula..Plantago
    color: assemblages

  - id: sediments
    type: anova
    title: Does the variety of pollen differ between sediments?
    note: |
      The groups are the logged lithologies. Testing the zones would be circular, since they were
      drawn to differ.
    column: variety_rarefied
    group: lithology
    figures: [data]

  - id: logs
    type: profile
    title: The other proxies
    columns: [LOI, susceptibility, variety_rarefied, map_1]
    curves: line
    zones: assemblages

  - id: erosion
    type: correlation
    title: Is the sediment less organic where there is more grass?
    note: Both series change slowly, so the test counts far fewer than 60 independent samples.
    columns: [Poaceae, LOI]
