title: The benchmark's job, on generated data
params: {resamples: 0}
data:
  compositions:
    oxides: [SiO2..P2O5]
transforms:
  - {id: ratio, type: alr, columns: [SiO2, MgO]}
  - {type: clr, columns: oxides}
steps:
  - {type: describe, columns: oxides, figures: false}
  - {type: t_test, column: depth, group: rock, levels: [basalt, dacite], figures: false}
  - {type: anova, column: depth, group: rock, variance: equal, figures: false}
  - {type: histogram, columns: depth}
  - {type: boxplot, columns: depth, group: rock}
  - {id: line, type: regression, x: depth, y: ratio_SiO2}
  - {id: axis, type: regression, x: depth, y: ratio_SiO2, method: rma, bootstrap: "${resamples}", figures: false}
  - {type: ternary, columns: [FeO, MgO, CaO]}
  - {type: pca, columns: clr}
  - {type: kmeans, columns: clr, k: 3}
