title: How percentages invent a correlation
description: |
  Counts of two mites in 70 cores of peat (Borcard and Legendre 1994), put to the argument of
  section 9.2 of David Heslop's statistics text for geoscientists. The counts show no relation.
  As percentages of their own sum, one must fall as the other rises.

data: data/peat_mites.csv

steps:
  - id: counts
    type: correlation
    title: As counted
    columns: [HPAV, ONOV]
    figures: [scatter]
    expect: {reject: false}

  - {id: percent, type: close, columns: [HPAV, ONOV]}

  - id: shares
    type: correlation
    title: As percentages
    note: Without its `closure` line, this step is refused.
    columns: [HPAV, ONOV]
    closure: ignore
    figures: [scatter]
    expect: {r: {near: -1, within: 0.000001}}
