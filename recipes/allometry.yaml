title: Does leaf lifespan keep in proportion to leaf mass per area?
description: |
  Plant species at four Australian sites, from Wright, Westoby and Reich (2002), analysed as in
  Warton et al. (2006). On logarithmic axes a slope of 1 is isometry: doubling one measurement
  doubles the other. The same three questions serve for shells, bones and teeth.

data:
  path: data/leaflife.csv
  columns:
    longevity: {label: Leaf lifespan, unit: yr}
    lma: {label: Leaf mass per area, unit: g/m²}
    rain: {label: Rainfall}
    site: {label: Site, scale: nominal}

transforms:
  - {type: log, columns: [longevity, lma], base: 10}

steps:
  - id: isometry
    type: regression
    title: On poor soils, is the slope 1 at wet sites and at dry ones?
    note: |
      Both measurements vary naturally, so the line is the reduced major axis. H0 here is that they
      are unrelated; the slope of 1 has a test of its own.
    where: soil_p == "low"
    by: rain
    method: rma
    x: log_lma
    y: log_longevity
    slope: 1
    figures: [fit]

  - id: poor_soils
    type: compare_slopes
    title: On poor soils, do wet and dry sites share a slope?
    where: soil_p == "low"
    x: log_lma
    y: log_longevity
    group: rain
    slope: 1

  - id: all_sites
    type: compare_slopes
    title: Does one slope serve for all four sites?
    x: log_lma
    y: log_longevity
    group: site
    figures: [lines, slopes]
