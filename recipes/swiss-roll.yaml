title: Unrolling a Swiss roll (generated data)
description: |
  A flat sheet has been rolled up. Which map lays it flat again? Sammon's keeps all distances, also
  those through the gaps between the turns, so it cannot. Locally linear embedding keeps only
  neighbours, so it can.

  **The 1,000 points are generated, not measured.** With `u, v =
  numpy.random.default_rng(2).random((2, 1000))` and t = 1.5π(1 + 2u), they are x = t cos t, y =
  21v and z = t sin t, to three decimals. `along` is the length of the spiral from its inner end.
  Neither map sees it.

data:
  path: data/swiss_roll.csv
  columns:
    along: {label: Distance along the sheet}

steps:
  - {id: roll, type: scatter, title: The roll, x: x, y: y, z: z, color: along, equal: true, view: [15, 15]}
  - {id: sammon, type: sammon, columns: [x, y, z], color: along}
  - {id: lle, type: lle, columns: [x, y, z], neighbors: 12, color: along}

  - id: sammon_order
    type: correlation
    title: Does Sammon's first axis follow the sheet?
    columns: [sammon_1, along]
    method: spearman
    figures: [scatter]
    expect: {r2: {at_most: 0.3}}

  - id: lle_order
    type: correlation
    title: Does the first axis of LLE follow the sheet?
    columns: [lle_1, along]
    method: spearman
    figures: [scatter]
    expect: {r2: {at_least: 0.95}}
