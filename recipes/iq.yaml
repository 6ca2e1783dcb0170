title: IQ scores and the normal distribution
description: |
  IQ is scaled to be normal, with a mean of 100 and a standard deviation of 15. How likely is a
  given score, and what do ten scores tell of that mean? The questions and the scores are a
  teaching example from section 3.2 of David Heslop's statistics text for geoscientists.

data:
  path: data/iq.csv
  columns:
    iq: {label: IQ, scale: interval}

steps:
  - id: middling
    type: probability
    label: IQ
    distribution: normal
    parameters: {mean: 100, sd: 15}
    between: [80, 110]

  - id: record
    type: probability
    note: |
      A score of 228 has been claimed. This far into a tail, the answer says more of the model than
      of people.
    label: IQ
    distribution: normal
    parameters: {mean: 100, sd: 15}
    at_least: 228
    figures: false

  - {id: summary, type: describe, columns: iq}
  - {id: shape, type: distribution, column: iq}
  - {id: mean, type: t_test, column: iq, mean: 100}
