title: Do a straight map and a nonlinear one show the same two irises?
description: |
  A hundred of Anderson's flowers (Anderson 1935; Fisher 1936), after sections 8.1.4 and 8.2 of
  David Heslop's statistics text for geoscientists. He does not name his species; these are *Iris
  setosa* and *I. versicolor*. Neither map is told the species.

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
  - {id: z, type: zscore, columns: sepal_length..petal_width}

steps:
  - {id: pairs, type: pairs, title: Two measurements at a time, columns: sepal_length..petal_width, color: species}
  - {id: straight, type: pca, columns: z, color: species}
  - {id: groups, type: kmeans, columns: z, compare: species, figures: false}

  - id: bent
    type: sammon
    title: The clusters on a nonlinear map
    note: Clusters that overlapped on the map would be a sign that there are too many.
    columns: z
    color: groups
