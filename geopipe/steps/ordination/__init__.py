"""Ordination."""

STEPS: dict[str, str] = {
    "pca": "Pca",
    "sammon": "Sammon",
    "lle": "Lle",
    "nlpca": "Nlpca",
    "nmds": "Nmds",
    "correspondence": "Correspondence",
}
