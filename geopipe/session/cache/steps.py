"""Reuses a step's result while its parameters and the columns that it reads are unchanged."""

from __future__ import annotations

import hashlib
import time
from dataclasses import replace
from functools import cache
from itertools import chain

from geopipe.dataset import ancestry, lineage, selectors
from geopipe.dataset.table import Dataset
from geopipe.figures.easel import Drawing, Easel
from geopipe.figures.spec import Figure
from geopipe.figures.theme import Theme
from geopipe.runner.job import Job
from geopipe.runner.outcome import Effect, FinishedStep, Outcome
from geopipe.runner.pipeline import Executor
from geopipe.runner.tables import Loaded
from geopipe.session.cache import codec, keys, sources
from geopipe.session.cache.store import Store
from geopipe.sources.spec import Source

# Past the first few megabytes, a result is stored only if it took longer to compute than it takes to write.
ALWAYS_STORED_BYTES = 4_000_000
BYTES_PER_SECOND = 100_000_000


class CachingExecutor(Executor):
    def __init__(self, store: Store) -> None:
        self.store = store

    def stamped(self, loaded: Loaded, source: Source) -> Dataset:
        stamp = keys.digest(source, [(reading.name, reading.sha256) for reading in loaded.readings])
        # Whether a number's typed text was kept depends on the steps, and can change a result.
        columns = {n: c.but(stamp="typed" if c.labels else "") for n, c in loaded.data.columns.items()}
        return replace(loaded.data, columns=columns, stamp=stamp)

    def execute(self, job: Job, run: FinishedStep) -> tuple[Outcome, Effect]:
        run.stamp = _key(job, run)
        if entry := self.store.get(run.stamp):
            run.reused = True
            outcome, effect = codec.Decoder(entry[1]).decode(entry[0])
            return outcome, effect
        started = time.perf_counter()
        done = super().execute(job, run)
        encoder = codec.Encoder(ALWAYS_STORED_BYTES + BYTES_PER_SECOND * (time.perf_counter() - started))
        try:
            self.store.put(run.stamp, encoder.encode(done), encoder.blobs)
        except codec.Unstorable:
            return done
        return done


class KeepingExecutor(CachingExecutor):
    """Also holds each step's last result in memory, where even one too large for the disk is at hand."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.kept: dict[str, tuple[str, Outcome, Effect]] = {}  # with its stamp, by the step's id

    def execute(self, job: Job, run: FinishedStep) -> tuple[Outcome, Effect]:
        run.stamp = _key(job, run)
        run.reused = job.id in self.kept and self.kept[job.id][0] == run.stamp
        if not run.reused:
            self.kept.pop(job.id, None)  # so that two copies of a large result are never held
            self.kept[job.id] = (run.stamp, *super().execute(job, run))
        _, outcome, effect = self.kept[job.id]
        # Expectations are written into the outcome, and may be others next time.
        return replace(outcome, groups={level: replace(group) for level, group in outcome.groups.items()}), effect


def _key(job: Job, run: FinishedStep) -> str:
    data = job.data
    used = [*job.selection.everything(), *(data.columns.values() if job.needs.whole_table else ())]
    relatives = job.selection.relatives
    used += [*chain.from_iterable(relatives.suspects), *([] if relatives.id is None else [relatives.id])]
    # Whether its columns are related by construction depends on those that they were made from.
    used += [data.columns[name] for name in sorted(ancestry.measured(used, data) & data.columns.keys())]
    # Closure is looked for in all the source's columns, which earlier steps may have changed in place.
    used += [c for c in data.columns.values() if c.added_by is None and c.stamp not in ("", "typed")]
    roots = [data.columns.get(selectors.real_name(data, lineage.root(column).name)) for column in used]
    return keys.digest(
        sources.of_plugin(type(job.step).__module__),
        job.step.model_dump(mode="json", exclude={"title", "note", "expect"}),
        (job.id, job.alpha, job.seed, data.stamp),
        [(column.name, column.stamp) for column in (*used, *roots) if column is not None],
        [(reading.name, reading.sha256) for reading in run.readings],
        [earlier.stamp for earlier in job.earlier],
        job.other and [job.other.stamp, *((c.name, c.stamp, bool(c.labels)) for c in job.other.columns.values())],
    )


class CachingEasel(Easel):
    def __init__(self, easel: Easel, store: Store) -> None:
        self.easel, self.store = easel, store

    def warm_up(self) -> None:
        self.easel.warm_up()

    def submit(self, figure: Figure, form: str, width_mm: float, dpi: int, theme: Theme) -> Drawing:
        encoder = codec.Encoder()
        try:
            encoded = encoder.encode(figure)
        except codec.Unstorable:
            return self.easel.submit(figure, form, width_mm, dpi, theme)
        key = keys.digest(encoded, hashlib.sha256(b"".join(encoder.blobs)).hexdigest(), form, width_mm, dpi, theme)
        if entry := self.store.get(key):
            return entry[1][0].tobytes
        drawing = self.easel.submit(figure, form, width_mm, dpi, theme)

        @cache
        def draw_and_store() -> bytes:
            self.store.put(key, None, [drawing()])
            return drawing()

        return draw_and_store
