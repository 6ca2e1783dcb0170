title: Does a multiple regression find the plane that made the data?
description: |
  The data are generated, by the rule in section 6.2 of David Heslop's statistics text for
  geoscientists: Y = 0.5 X1 + 1.25 X2 + 0.9.

data:
  path: data/plane.csv

steps:
  - {id: cloud, type: scatter, x: X1, y: X2, z: "Y"}

  - id: exact
    type: multiple_regression
    title: Without errors, the rule comes back exactly
    y: "Y"
    x: [X1, X2]
    figures: [fit]

  - id: noisy
    type: multiple_regression
    title: With errors, each coefficient has an interval
    y: Noisy
    x: [X1, X2]
    figures: [fit, coefficients]
