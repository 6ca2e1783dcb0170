title: Can clustering tell two irises apart?
description: |
  A hundred of Anderson's flowers (Anderson 1935; Fisher 1936), of two species, after chapter 7 of
  David Heslop's statistics text for geoscientists. He does not name his species; these are
  *Iris setosa* and *I. versicolor*.

data:
  path: data/iris.csv
  columns:
    sepal_length: {label: Sepal length, unit: cm}
    sepal_width: {label: Sepal width, unit: cm}
    petal_length: {label: Petal length, unit: cm}
    petal_width: {label: Petal width, unit: cm}
    species: {label: Species}

transforms:
  - {type: filter, keep: species != "virginica"}

steps:
  - id: tree
    type: hierarchical
    title: The last link joins the two species
    columns: sepal_length..petal_width
    linkage: average
    color: species
    figures: [dendrogram]

  - {id: two, type: kmeans, columns: sepal_length..petal_width, k: 2, compare: species, figures: [silhouette]}
  - {id: apart, type: scatter, title: Two clusters, x: petal_length, y: petal_width, color: two_cluster}
  - {id: three, type: kmeans, columns: sepal_length..petal_width, k: 3, compare: species, figures: [silhouette]}

  - id: overlapping
    type: scatter
    title: Three clusters
    note: The third cluster cuts one species in two, where there is no gap.
    x: petal_length
    y: petal_width
    color: three_cluster
