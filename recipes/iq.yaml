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

  - id: impossible
    type: probability
    note: No score is negative, yet the model gives that a chance.
    label: IQ
    distribution: normal
    parameters: {mean: 100, sd: 15}
    at_most: 0

  - id: means
    type: probability
    title: Where the mean of ten scores falls
    note: Such means have a standard deviation of 15/√10, and 95% lie within 1.96 of those of 100.
    label: the mean of ten scores
    distribution: normal
    parameters: {mean: 100, sd: 4.743}
    between: [90.7, 109.3]

  - id: student
    type: probability
    title: When the spread is estimated too
    note: With the standard deviation taken from the same ten scores, 1.96 must grow to 2.262.
    label: t
    distribution: t
    parameters: {df: 9}
    between: [-2.262, 2.262]

  - {id: summary, type: describe, columns: iq}
  - {id: shape, type: distribution, column: iq}
  - {id: mean, type: t_test, column: iq, mean: 100}
