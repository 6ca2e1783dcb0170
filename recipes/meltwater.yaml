title: Microparticles in polar meltwater
description: |
  Do snow from Antarctica and snow from Greenland differ in their dust? The data are from section
  4.2 of David Heslop's statistics text for geoscientists.

data:
  path: data/meltwater.csv
  columns:
    concentration: {label: Microparticle concentration, unit: ppm}
    region: {label: Region}

transforms:
  - {type: log, columns: concentration}

steps:
  - {id: summary, type: describe, columns: concentration, by: region}
  - {id: variances, type: f_test, column: concentration, group: region, levels: [Greenland, Antarctica]}
  - {id: means, type: t_test, column: concentration, group: region, figures: [null]}

  - id: logs
    type: t_test
    note: |
      The Greenland values are skewed, as concentrations often are, so the test is repeated on
      logarithms. That skews the Antarctic values instead, but the answer is the same.
    column: log_concentration
    group: region
    figures: [data]
