title: Do measurements alone find the three irises?
description: |
  Sepals and petals of 50 flowers from each of three species, measured by Edgar Anderson (1935,
  *Bulletin of the American Iris Society* 59, 2-5) and published by R. A. Fisher (1936, *Annals of
  Eugenics* 7, 179-188). The clusters are found without the species' names, and only then compared
  with them.

data:
  path: data/iris.csv
  columns:
    sepal_length: {label: Sepal length, unit: cm}
    sepal_width: {label: Sepal width, unit: cm}
    petal_length: {label: Petal length, unit: cm}
    petal_width: {label: Petal width, unit: cm}
    species: {label: Species}

transforms:
  - id: z
    type: zscore
    columns: sepal_length..petal_width

steps:
  - id: natural
    type: kmeans
    title: How many groups do the data hold?
    note: |
      Each measurement is standardised so that all four count alike. The centres still come back in
      centimetres.
    columns: z
    compare: species
    figures: [choice, silhouette]

  - id: three
    type: kmeans
    title: Do three clusters match the three species?
    note: k-means returns as many clusters as it is asked for, whether or not gaps part them.
    columns: z
    k: 3
    starts: 50
    compare: species
    figures: [silhouette]

  - id: axes
    type: pca
    title: The three clusters on the principal components
    columns: z
    color: three

  - id: tree
    type: hierarchical
    title: Does Ward's method agree?
    columns: z
    linkage: ward
    k: 3
    compare: species
    color: species
    figures: [dendrogram]

  - id: rule
    type: discriminant
    title: With the species known
    note: |
      Two species that touch make one cluster, yet a rule that is trained on their names can still
      tell them apart.
    columns: sepal_length..petal_width
    group: species
    figures: [scores]

  - id: labelled
    type: export
    columns: [sepal_length..species, three_cluster, axes_1, axes_2, rule_predicted]
