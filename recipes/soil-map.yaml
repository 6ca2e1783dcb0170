title: Where cadmium is over the guide value in the Swiss Jura
description: |
  Topsoils from 359 sites near La Chaux-de-Fonds (Atteia, Dubois and Webster 1994). The Swiss guide value for cadmium
  in soil is 0.8 mg/kg. The samples are mapped first. A variogram then finds how far one sample speaks for its
  neighbourhood, and kriging fills in the ground between them, with the chance that it is over the guide value.

data:
  path: data/jura_soils.csv
  coordinates: [x_km, y_km]
  # These are kilometres on a local grid. With a national one, add its code, as in `crs: EPSG:2056`,
  # and a GIS will open the exported files in the right place.
  columns:
    x_km: {label: Easting, unit: km}
    y_km: {label: Northing, unit: km}
    rock: {label: Bedrock}
    Cd: {label: Cadmium, unit: mg/kg}

transforms:
  - {type: log, columns: Cd}

steps:
  - {id: background, type: threshold, title: What is usual here, columns: Cd}

  - id: samples
    type: map
    title: Cadmium at each site
    column: Cd
    classes: [0.4, 0.8, 1.6, 3.2]

  - {id: geology, type: map, title: The bedrock under each site, column: rock}

  - id: structure
    type: variogram
    title: How far apart are soils still alike?
    note: Cadmium is skewed, so this works on its logarithms.
    column: log_Cd
    model: spherical

  - id: surface
    type: kriging
    title: Cadmium between the sites
    column: log_Cd
    variogram: structure
    cell: 0.04
    exceed: 0.8
    at: [[2.5, 3], [1.2, 1.6]]

  - {id: sites, type: export, format: geojson, columns: [rock, land_use, Cd]}
