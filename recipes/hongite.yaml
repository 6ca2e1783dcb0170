title: Why percentages should not be correlated
description: |
  Five minerals in 25 specimens of hongite, a rock that Aitchison invented for Data 1 of *The
  Statistical Analysis of Compositional Data* (1986). One geologist reports all five minerals, and
  another only three. Their correlations disagree even in sign, but their log-ratios are the same.

data:
  path: data/hongite.csv
  compositions:
    minerals: [albite, blandite, cornite, daubite, endite]

steps:
  - id: all_five
    type: composition_summary
    title: With all five minerals
    columns: minerals
    subcomposition: [blandite, daubite, endite]
    expect:
      subcomposition:
        daubite: {endite: {r_whole: {at_most: 0}, r_subcomposition: {at_least: 0}}}
      variation: {daubite: {endite: {near: 0.187, within: 0.001}}}

  - id: first
    type: correlation
    title: The first geologist's daubite and endite
    columns: [daubite, endite]
    closure: ignore
    figures: [scatter]

  - id: three_of_them
    type: ternary
    columns: [blandite, daubite, endite]
    color: cornite
    center: true

  - id: reclosed
    type: close
    columns: [blandite, daubite, endite]

  - id: second
    type: correlation
    title: The second geologist's daubite and endite
    columns: [daubite, endite]
    closure: ignore
    figures: [scatter]

  - {id: seconds_table, type: export, columns: [blandite, daubite, endite]}

  - id: only_three
    type: composition_summary
    title: With only three, the log-ratios vary just as before
    columns: [blandite, daubite, endite]
    figures: false
    expect:
      variation: {daubite: {endite: {near: 0.187, within: 0.001}}}
