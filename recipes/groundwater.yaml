title: Groundwater against its standards
description: |
  Which wells are getting worse, and which meet the standard? The tables are separate examples from the US EPA's
  *Unified Guidance* (2009), and come from different sites. A non-detect is used as what it is, a bound, and is never
  replaced by a number. The standards are those for US drinking water.

data:
  path: data/epa_tce.csv
  order: date
  series: well
  columns:
    TCE: {unit: mg/l, flag: qualifier}

tables:
  sulphate: {path: data/epa_sulphate.csv, order: date, columns: {sulphate: {label: Sulphate, unit: ppm}}}
  manganese: {path: data/epa_manganese.csv, columns: {manganese: {label: Manganese, unit: ppb}}}

steps:
  - id: recent
    type: compliance
    title: Did trichloroethene meet its standard in 2007?
    column: TCE
    standard: 0.005
    by: well
    where: "year(date) == 2007"

  - id: change
    type: trend
    title: Is trichloroethene rising?
    column: TCE
    standard: 0.005
    by: well
    verdicts: recent_verdict

  - {id: sulphate, type: trend, table: sulphate, column: sulphate, standard: 250}
  - {id: manganese, type: compliance, table: manganese, column: manganese, standard: 50}
  - {id: background, type: threshold, table: manganese, columns: manganese}
