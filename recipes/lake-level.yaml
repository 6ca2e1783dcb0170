title: The level of Lake Huron
description: |
  Yearly levels, 1875 to 1972. The eye finds a step and a rhythm in this record, and so do the
  usual tests. A lake remembers last year's level, and noise with that memory makes both.

data:
  path: data/lake_huron.csv
  order: year
  columns:
    level: {label: Level, unit: ft}

steps:
  - id: slow
    type: smooth
    title: The slow swings
    columns: level
    span: 0.25

  - id: shift
    type: change_point
    title: Did the level step down?
    column: level

  - id: rhythm
    type: spectrum
    title: Has it a cycle?
    column: level
    figures: [spectrum]

  - id: decades
    type: resample
    title: Means of decades
    columns: level
    step: 10
    into: decades

  - {id: means, type: export, table: decades}
