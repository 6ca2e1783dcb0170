title: What does a map of many dimensions keep? (generated data)
description: |
  **The points are generated, not measured**, after section 8.2 of David Heslop's statistics text
  for geoscientists. A sphere full of points has no structure, and a faithful map must not invent
  any: it should give a smaller sphere, or a disc.

data: data/spheres.csv

steps:
  - {id: sphere, type: scatter, title: A sphere in three dimensions, x: x, y: y, z: z, equal: true}
  - {id: disc, type: sammon, title: From three dimensions to two, columns: [x, y, z], figures: [map]}

  - {id: ball, type: sammon, title: From five dimensions to three, columns: a..e, dimensions: 3, figures: false}
  - {id: view, type: scatter, title: That map in three dimensions, x: ball_1, y: ball_2, z: ball_3, equal: true}
  - {id: flat, type: sammon, title: From five dimensions to two, columns: a..e, figures: [map]}
