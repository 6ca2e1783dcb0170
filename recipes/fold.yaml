title: Beds, cleavage and joints round a fold
description: |
  Generated readings, written as in a field notebook: a strike from 000 to 179, and a dip with its
  quadrant, such as 61SE. The beds were folded about an axis that plunges 14° towards 038°.

data:
  path: data/fold_planes.csv
  id: Reading

steps:
  - id: beds
    type: spherical
    title: The fold axis
    where: "Feature == 'bedding'"
    strike: Strike
    dip: Dip
    note: Folded beds have no one attitude. Their poles form a girdle, whose own pole is the fold's axis.

  - id: cleavage
    type: spherical
    title: The cleavage
    where: "Feature == 'cleavage'"
    strike: Strike
    dip: Dip
    figures: [net]

  - id: joints
    type: spherical
    title: Two sets of joints
    where: "Feature == 'joint'"
    strike: Strike
    dip: Dip
    sets: 2
