title: What will the dice show?
description: |
  One die favours no number, but two favour a total of 7. The questions are from section 3.1 of
  David Heslop's statistics text for geoscientists. No data file is needed.

steps:
  - id: one
    type: probability
    title: One die
    label: the score
    distribution: dice
    parameters: {dice: 1}
    between: [6, 6]

  - id: two
    type: probability
    title: Two dice
    note: Totals that exclude each other add their chances, here those of 2, 3 and 4.
    label: the total
    distribution: dice
    parameters: {dice: 2}
    at_most: 4
