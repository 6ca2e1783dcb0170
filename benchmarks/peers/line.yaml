title: One line, on generated data
steps:
  - {type: regression, x: depth, y: SiO2, figures: [fit]}
