"""Clusters and groups."""

STEPS: dict[str, str] = {
    "hierarchical": "Hierarchical",
    "kmeans": "KMeans",
    "discriminant": "Discriminant",
    "permanova": "Permanova",
}
