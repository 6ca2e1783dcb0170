title: The Nile and the Sun
description: |
  The yearly flow of the Nile at Aswan, 1871 to 1970, beside the sunspot numbers of 1700 to 1988.
  One record has a step and the other a cycle. Each is tested against noise that has the same
  memory, and so is the old idea that the river follows the Sun.

data:
  path: data/nile.csv
  order: year
  columns:
    flow: {label: Flow, unit: 10⁸ m³}

tables:
  sun:
    path: data/sunspots.csv
    order: year
    columns:
      sunspots: {label: Sunspot number}

transforms:
  - {type: interpolate, data: sun, key: year}

steps:
  - id: shift
    type: change_point
    title: When did the river change?
    column: flow
    expect: {position: 1898.5, reject: true}

  - id: solar
    type: spectrum
    title: The solar cycle
    table: sun
    column: sunspots

  - id: river
    type: spectrum
    title: Has the river a cycle?
    note: |
      The solar period is named beforehand, so it needs no allowance for the search. The years
      before the step are left out, since a step has power at every long period.
    where: year > 1898
    column: flow
    periods: [11]
    figures: [spectrum]

  - id: link
    type: cross_correlation
    title: Does the river follow the Sun?
    columns: [sunspots, flow]
    max_lag: 11
