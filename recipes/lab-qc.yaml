title: Weekly laboratory quality control
description: |
  **Generated data**, not measurements: six weekly certificates with two invented standards. Each
  new certificate is dropped into the folder. The run exits with status 1 if a standard fails, or a
  blank holds over 3 ppm of copper.

  Arsenic reads about 7% low. That passes at a tolerance of 10%; to see the build turn red, run it
  with `--set tolerance=0.05`.

params:
  tolerance: 0.1

data:
  path: data/certificate_week_*.csv
  header: 2
  units: 3
  order: Date

transforms:
  - {id: materials, type: recode, column: Sample, extract: '^(STD-\w+) Meas', name: Standard}
  - id: certificates
    type: join
    key: Standard
    data:
      table: |
        Standard,Cu_certified,Zn_certified,As_certified
        STD-LOW,152,88,12.4
        STD-HIGH,2140,1310,96

steps:
  - id: blanks
    type: describe
    title: Method blanks
    columns: [Cu, Zn, As]
    where: "contains(Sample, 'Blank')"
    figures: false
    expect:
      Cu: {max: {at_most: 3}}

  - &standards
    id: copper
    type: control_chart
    column: Cu
    certified: Cu_certified
    where: "contains(Sample, 'Meas')"
    by: Standard
    tolerance: ${tolerance}
    expect:
      checks: {recovery: true}

  - {<<: *standards, id: zinc, column: Zn, certified: Zn_certified}
  - {<<: *standards, id: arsenic, column: As, certified: As_certified}
