title: Is the coin fair?
description: |
  A fair coin seldom gives exactly 50 tails in 100 flips, so how far from 50 is too far? The
  experiment is from section 4.1 of David Heslop's statistics text for geoscientists. His flips
  are not printed, so these are generated.

data:
  path: data/coin_flips.csv

steps:
  - id: ten
    type: probability
    label: the number of tails
    distribution: binomial
    parameters: {trials: 10, probability: 0.5}
    between: [10, 10]

  - id: usual
    type: probability
    label: the number of tails
    distribution: binomial
    parameters: {trials: 100, probability: 0.5}
    between: [42, 58]

  - id: lenient
    type: binomial_test
    title: 59 tails, judged at α = 0.1
    note: |
      At α = 0.1, any count outside that range rejects fairness, so a fair coin is condemned about
      one time in 11.
    column: side
    success: tails
    alpha: 0.1

  - id: strict
    type: binomial_test
    title: 63 tails, judged at α = 0.01
    note: |
      At α = 0.01, even 63 tails is not enough. Not rejecting fairness does not show that the coin
      is fair.
    success: tails
    successes: 63
    trials: 100
    alpha: 0.01
    figures: [null]
