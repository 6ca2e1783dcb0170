# How the sweep calls each step. `columns: MANY` is the nine oxides, or 500 columns in the wide table.
# `most` is the largest table that it is given, `data` adds to the source, and `after` lists steps that run first.
log: {columns: MANY}
phi: {columns: depth}
convert: {columns: La_ppm, to: ppb}
zscore: {columns: MANY}
boxcox: {columns: La_ppm}
filter: {keep: "depth > 100 and rock != 'dacite'"}
derive: {name: ratio, formula: "ln(La_ppm / Yb_ppm)"}
recode: {column: sample, extract: "^G-(\\d)"}
aggregate: {group: site, columns: MANY}
pivot: {key: site, names: split, columns: MANY}
join: {data: OTHER, key: position}
interpolate: {data: OTHER, key: position}
export: {columns: MANY}
replace_censored: {columns: [Au, La_ppm, Sm_ppm, Yb_ppm], method: lrem}
replace_zeros: {columns: "taxon*"}
describe: {}
distribution: {column: La_ppm, family: lognormal}
probability: {distribution: normal, parameters: {mean: 0, sd: 1}, at_least: 2, most: 1000}
population_size: {column: position}
outliers: {columns: MANY}
t_test: {column: depth, group: split}
f_test: {column: depth, group: split}
anova: {column: depth, group: rock}
rank_test: {column: depth, group: split}
binomial_test: {column: rock, success: basalt}
chi_square: {columns: [rock, split]}
correlation: {columns: MANY, closure: ignore}
regression: {x: depth, y: SiO2}
compare_lines: {x: depth, y: SiO2}
compare_slopes: {x: depth, y: SiO2, group: rock}
multiple_regression: {y: depth, x: MANY, closure: ignore}
hierarchical: {columns: MANY, linkage: ward, most: 10000}
kmeans: {columns: MANY}
discriminant: {columns: MANY, group: rock}
permanova: {columns: MANY, group: rock, most: 100000}
pca: {columns: MANY, color: rock}
sammon: {columns: MANY, most: 10000}
lle: {columns: MANY, most: 10000}
nlpca: {columns: MANY, most: 100000}
nmds: {columns: MANY, most: 1000}
correspondence: {columns: MANY}
alr: {columns: MANY}
clr: {columns: MANY}
ilr: {columns: MANY}
close: {columns: MANY}
composition_summary: {columns: MANY}
confidence_region: {columns: [FeO, MgO, CaO]}
compositional_regression: {columns: MANY, x: depth}
ternary: {columns: [FeO, MgO, CaO], color: rock}
circular: {column: azimuth, data: {columns: {azimuth: {scale: direction}}}}
spherical: {trend: azimuth, plunge: plunge}
hellinger: {columns: MANY}
presence: {columns: MANY}
diversity: {columns: MANY}
zones: {columns: MANY, data: {order: position}, most: 100000}
profile: {columns: "taxon*", data: {order: position}}
total_iron: {feo: FeO}
normalize: {columns: "*_ppm"}
tas: {columns: SiO2..P2O5}
spider: {columns: "*_ppm", color: rock}
control_chart: {column: La_ppm, target: 19}
trend: {column: Au, data: {order: position}, most: 100000}
compliance: {column: Au, standard: 2}
threshold: {columns: [Au, La_ppm, Sm_ppm, Yb_ppm]}
precision: {columns: [Sm_ppm, Yb_ppm]}
piper: {ca: CaO, mg: MgO, na: Na2O, k: K2O, cl: La_ppm, so4: Sm_ppm, hco3: Yb_ppm}
map: {column: La_ppm, classes: percentiles, data: {coordinates: [depth, azimuth]}}
variogram: {column: SiO2, data: {coordinates: [depth, azimuth]}, most: 10000}
kriging: {column: SiO2, exceed: 55, data: {coordinates: [depth, azimuth]}}
resample: {columns: MANY, step: 10, data: {order: position}}
smooth: {columns: [SiO2, MgO], data: {order: position}}
spectrum: {column: SiO2, data: {order: position}, most: 100000}
change_point: {column: SiO2, data: {order: position}, most: 100000}
cross_correlation: {columns: [SiO2, La_ppm], max_lag: 50, data: {order: position}, most: 100000}
grain_size: {columns: SiO2..P2O5, sizes: [2000, 1000, 500, 250, 125, 63, 16, 4, 0]}
composite: {hole: rock, top: position, base: base, columns: MANY, length: 5}
weighted_mean: {column: depth, error: plunge}
ks_test: {column: depth, group: rock}
density: {column: depth, group: rock}
scatter: {x: depth, y: [SiO2, MgO], color: rock}
histogram: {columns: MANY}
boxplot: {columns: MANY, group: rock}
pairs: {columns: [depth, SiO2, MgO, La_ppm], color: rock}
panels: {of: [a, b], after: [{id: a, type: scatter, x: depth, y: SiO2}, {id: b, type: histogram, columns: MgO}]}
