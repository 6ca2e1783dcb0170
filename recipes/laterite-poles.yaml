title: Palaeomagnetic poles of New Caledonian laterites
description: |
  Fifty pole positions from Fisher, Lewis and Embleton (1987), *Statistical Analysis of Spherical
  Data*. The trend is a pole's longitude and the plunge its southern latitude, so the centre of the
  net is the South Pole.

data:
  path: data/laterite_poles.csv
  columns:
    trend: {scale: direction}
    plunge: {unit: °}

steps:
  - id: pole
    type: spherical
    title: The mean pole
    trend: trend
    plunge: plunge
