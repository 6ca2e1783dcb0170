"""Kriging from the nearest samples, for many targets at once.

Neighbouring cells of a grid have most of their nearest samples in common. For each tile of cells, those (its core) are
eliminated from the equations once, which leaves each cell a small system in the rest (its fringe). The answer is that
of solving each cell's whole system. Arrays have the tiles on their last axis, so that every loop is a long one.
"""

from __future__ import annotations

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence import distances
from geopipe.stats.space.model import Model
from geopipe.stats.space.samples import Samples, ordinary

ENTRIES_AT_ONCE = 200_000  # of the systems in hand, which then stay in the processor's cache


@frozen
class Neighbourhoods:
    samples: Samples
    values: Array
    model: Model
    count: int

    def fill(self, found: Array, targets: Array, tiles: Array) -> None:
        """Writes each target's value, variance and distance from the nearest sample into its column of `found`."""
        while tiles.shape[1] > 1:
            tiles = self._fill_compact(found, targets, tiles).reshape(-1, tiles.shape[1] // 4)
        if len(alone := np.unique(tiles)):
            straight, nearest = self.samples.tree.query(targets[:, alone].T, range(1, self.count + 1))
            found[:, alone] = np.vstack([self._one_by_one(targets[:, alone], nearest), straight[:, 0]])

    def left_out(self, which: Array) -> Array:
        """The value and the variance at each of these samples, from its neighbours."""
        targets = self.samples.places[:, which]
        return self._one_by_one(targets, self.samples.tree.query(targets.T, range(2, self.count + 2))[1])

    def _one_by_one(self, targets: Array, nearest: Array) -> Array:
        step, no_fringe = self._tiles_at_once(self.count + 3), np.empty((0, 1, 1), int)
        parts = [
            self._solve(targets[:, None, at : at + step], nearest[at : at + step].T, no_fringe)[:, 0]
            for at in range(0, len(nearest), step)
        ]
        return np.hstack(parts)

    def _tiles_at_once(self, columns: int) -> int:
        return max(16, ENTRIES_AT_ONCE // (self.count * columns))

    def _fill_compact(self, found: Array, targets: Array, tiles: Array) -> Array:
        """Fills in the tiles that are small beside their neighbourhoods, and returns the others."""
        cells = targets.take(tiles, axis=1)
        centres = cells.mean(axis=2)
        radii = np.sqrt(distances.squared(cells, centres[:, :, None]).max(axis=1))
        wanted = min(2 * self.count + 4, len(self.samples))
        straight, candidates = self.samples.tree.query(centres.T, wanted)
        # No cell's neighbour lies further from the centre than the centre's own last, and two radii.
        needed = (straight <= (straight[:, self.count - 1] + 2 * radii)[:, None]).sum(axis=1)
        compact = np.flatnonzero(needed < wanted)
        if len(compact):
            cells, held = cells.take(compact, axis=1), candidates[compact, : needed[compact].max()]
            taken, found[2, tiles[compact]] = self._choose(cells, held)
            found[:2, tiles[compact]] = self._by_core(cells, held, taken)
        return np.asarray(tiles[needed >= wanted])

    def _choose(self, cells: Array, candidates: Array) -> tuple[Array, Array]:
        """By tile and cell: a mask of the candidates that are its neighbours, and how far the nearest is."""
        taken, nearest = np.empty((*cells.shape[1:], candidates.shape[1]), bool), np.empty(cells.shape[1:])
        step = max(1, ENTRIES_AT_ONCE // taken[0].size)
        for at in range(0, len(candidates), step):
            some = slice(at, at + step)
            squares = distances.squared(
                cells[:, some, :, None], self.samples.places.take(candidates[some, None], axis=1)
            )
            # Positive numbers sort as their bits do. With its place in the last bits, no candidate ties with another.
            keys = squares.view(np.int64)
            keys &= -1024
            keys |= np.arange(candidates.shape[1])
            ordered = np.sort(keys, axis=2)
            np.less_equal(keys, ordered[:, :, self.count - 1, None], out=taken[some])
            nearest[some] = np.sqrt(ordered[:, :, 0].view(float))
        return taken, nearest

    def _by_core(self, cells: Array, candidates: Array, taken: Array) -> Array:
        """The value and the variance, by tile and cell. Tiles whose cores are of one size are solved together."""
        found = np.empty((2, *cells.shape[1:]))
        in_all, in_any = taken.all(axis=1), taken.any(axis=1)
        cores, unions = in_all.sum(axis=1), in_any.sum(axis=1)
        ranks = np.argsort(~in_any + ~in_all * np.int8(1), axis=1, kind="stable")  # the core, the fringe, the unused
        for core in np.unique(cores).tolist():
            alike = np.flatnonzero(cores == core)
            alike = alike[np.argsort(unions[alike], kind="stable")]
            step = self._tiles_at_once(self.count + cells.shape[2])
            for at in range(0, len(alike), step):
                some = alike[at : at + step]
                order = ranks[some, : unions[some].max()]
                in_fringe = taken[some[:, None], :, order[:, core:]].transpose(0, 2, 1)
                fringes = np.flatnonzero(in_fringe).reshape(len(some), cells.shape[2], self.count - core)
                members = np.take_along_axis(candidates[some], order, axis=1).T
                places = cells[:, some].transpose(0, 2, 1)
                solved = self._solve(places, members, fringes.T % max(1, len(members) - core))
                found[:, some] = solved.transpose(0, 2, 1)
        return found

    def _solve(self, cells: Array, members: Array, fringes: Array) -> Array:
        """The value and the variance, by cell and tile.

        `members` lists each tile's samples, its core first. `fringes` points each cell at its own among the rest.
        """
        (union, tiles), core = members.shape, self.count - len(fringes)
        system = self._system(cells, members)
        whitened = _eliminate(system[:core])
        products = _products(whitened[:, union - core : -2], whitened[:, -2:-1], whitened[:, -1:])
        if len(fringes):
            rest = system[core:, core:] - np.einsum("ift,ijt->fjt", whitened[:, : union - core], whitened)
            columns = np.empty((len(fringes) + 3, *fringes.shape[1:]), np.intp)
            columns[:-3] = fringes
            columns[-3] = np.arange(union - core, rest.shape[1] - 2)[:, None]
            columns[-2], columns[-1] = rest.shape[1] - 2, rest.shape[1] - 1
            own = rest.take((fringes * rest[0].size)[:, None] + (columns * tiles + np.arange(tiles)))
            products += _products(*_eliminate(own).swapaxes(0, 1))
        return ordinary(self.model.sill, products)

    def _system(self, cells: Array, members: Array) -> Array:
        """A row for each member: its covariances with the members and with the cells, then 1, then its value."""
        places = self.samples.places.take(members, axis=1)
        system = np.empty((len(members), len(members) + cells.shape[1] + 2, members.shape[1]))
        both = np.concatenate([places, np.ascontiguousarray(cells)], axis=1)
        system[:, :-2] = self.model.covariance(distances.between(places[:, :, None], both[:, None]))
        diagonal = np.arange(len(members))
        system[diagonal, diagonal] += self.model.noise / self.samples.counts[members]
        system[:, -2], system[:, -1] = 1, self.values[members]
        return system


def _eliminate(system: Array) -> Array:
    """L⁻¹B for each system [C B] along the first two axes, where C is LL'. It works in place."""
    for at in range(len(system)):
        row = system[at, at:]
        if at:
            row -= np.einsum("i...,ij...->j...", system[:at, at], system[:at, at:])
        row *= 1 / np.sqrt(row[0])
    return system[:, len(system) :]


def _products(covariances: Array, ones: Array, values: Array) -> Array:
    """The five that `ordinary` takes, of whitened vectors along the first axis."""
    pairs = (covariances, covariances), (covariances, ones), (covariances, values), (ones, ones), (ones, values)
    return np.array(np.broadcast_arrays(*(np.einsum("i...,i...->...", *pair) for pair in pairs)))
