"""A random sample of rows that come a batch at a time."""

import numpy as np
import pyarrow as pa

from tweetsent_core.io.arrays import to_arrow


class Reservoir:
    """The rows are in random order, so the first few of them are a random sample too."""

    def __init__(self, size: int, seed: int = 0) -> None:
        self._size, self._random = size, np.random.default_rng(seed)
        self._lots = np.zeros(0)
        self.rows: pa.Table = None

    def add(self, rows: pa.Table) -> None:
        lots = np.concatenate([self._lots, self._random.random(len(rows))])
        kept = np.argsort(lots)[: self._size]
        rows = rows if self.rows is None else pa.concat_tables([self.rows, rows])
        self.rows, self._lots = rows.take(to_arrow(kept)), lots[kept]
