"""Generated tables for the benchmarks. None of them holds a real measurement."""

import numpy as np
import pandas as pd

OXIDES = {"SiO2": 52, "TiO2": 1.2, "Al2O3": 16, "FeO": 9, "MgO": 6, "CaO": 9, "Na2O": 3.2, "K2O": 1.3, "P2O5": 0.3}
TRACES = {"La_ppm": 18, "Sm_ppm": 5, "Yb_ppm": 2.2}
ROCKS = np.array(["basalt", "andesite", "dacite"])


def suite(rows, seed):
    """Nine oxides of three rock types that drift with depth."""
    rng = np.random.default_rng(seed)
    kind = rng.permutation(np.arange(rows) % len(ROCKS))
    depth = rng.gamma(8, 20, rows) + 15 * kind
    logs = np.log(list(OXIDES.values())) + rng.normal(0, 0.2, (rows, len(OXIDES)))
    logs += rng.normal(0, 0.3, (len(ROCKS), len(OXIDES)))[kind]
    logs[:, 0] += depth / 1500
    shares = np.exp(logs)
    shares *= 100 / shares.sum(axis=1, keepdims=True)
    names = {"sample": np.char.add("G-", np.arange(1, rows + 1).astype(str)), "rock": ROCKS[kind]}
    return pd.DataFrame(names | {"depth": depth.round(2)} | dict(zip(OXIDES, shares.T.round(4), strict=True)))


def survey(rows, seed):
    """The suite, with a column of each other kind that a step can ask for."""
    rng = np.random.default_rng([seed, 1])
    table = suite(rows, seed)
    for name, typical in TRACES.items():
        table[name] = rng.lognormal(np.log(typical), 0.4, rows).round(3)
    for index in range(1, 5):
        table[f"taxon{index}"] = rng.poisson(rng.gamma(2, 3 * index, rows)) + (index == 1)
    gold = rng.lognormal(0, 1, rows).round(2)
    return table.assign(
        Au=np.where(gold < 0.28, "<0.28", gold.astype(str)),
        position=np.arange(1, rows + 1),
        base=np.arange(2, rows + 2),
        site=np.arange(rows) // 2,
        split=np.where(np.arange(rows) % 2, "duplicate", "original"),
        azimuth=(np.degrees(rng.vonmises(1, 2, rows)) % 360).round(1),
        plunge=rng.uniform(20, 70, rows).round(1),
    )


def wide(rows, columns, seed):
    """The survey, with many more correlated amounts: v1, v2, ..."""
    rng = np.random.default_rng([seed, 2])
    logs = rng.normal(0, 0.4, (rows, 4)) @ rng.normal(0, 0.5, (4, columns)) + rng.normal(2, 0.3, (rows, columns))
    amounts = pd.DataFrame(np.exp(logs).round(4), columns=[f"v{index + 1}" for index in range(columns)])
    return pd.concat([survey(rows, seed), amounts], axis=1)
