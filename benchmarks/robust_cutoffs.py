"""Writes the stored cutoffs of `outliers`. Run it after any change to the search for the MCD; it takes ten minutes."""

import json

from geopipe.stats.description import robust_distances as mcd

MOST_COLUMNS = 12


def cutoffs(columns):
    sizes = {mcd.simulated_size(rows, columns) for rows in range(2 * columns + 2, mcd.SIMULATED_BELOW)}
    return {size: round(mcd.simulated(size, columns), 6) for size in sorted(sizes)}


if __name__ == "__main__":
    lines = (f'"{columns}": {json.dumps(cutoffs(columns))}' for columns in range(2, MOST_COLUMNS + 1))
    mcd.STORED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
