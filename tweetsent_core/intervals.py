"""The 95% interval of a share."""

from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints

Z = 1.959964  # for 95%


class Estimate(NamedTuple):
    """Fractions, with a row for each group and a column for each label."""

    share: Floats
    low: Floats
    high: Floats

    def rounded(self, decimals: int) -> "Estimate":
        """The ends move outward, so that they still hold the share."""
        scale = 10**decimals
        low, high = np.floor((self.low * scale).round(6)), np.ceil((self.high * scale).round(6))
        return Estimate(self.share.round(decimals), low / scale, high / scale)


def is_rare(seen: Floats, size: Floats | Ints) -> Bools:
    """Whether a label is seen, or missed, too seldom for the normal curve to describe its count."""
    rare: Bools = np.minimum(seen, size - seen) < np.clip(size / 10, 5, 20) - 1e-6  # a count may be 4.999…
    return rare


def wilson(share: Floats, size: Floats | Ints, z: float = Z) -> Estimate:
    """Wilson's interval for a share seen in `size` draws. With none, it runs from 0 to 1.

    It is too short for a rare label, and is then widened to the exact one.
    """
    from scipy.special import betaincinv, ndtr

    middle = (size * share + z**2 / 2) / (size + z**2)
    margin = z * np.sqrt(size * share * (1 - share) + z**2 / 4) / (size + z**2)
    seen, missed = size * share, size * (1 - share)
    rare = is_rare(seen, size)
    # Clopper and Pearson's ends. They are NaN where there is nothing beyond the share.
    low = np.where(rare, np.fmin(betaincinv(seen, missed + 1, ndtr(-z)), middle - margin), middle - margin)
    high = np.where(rare, np.fmax(betaincinv(seen + 1, missed, ndtr(z)), middle + margin), middle + margin)
    return Estimate(share, low.clip(0, share), high.clip(share, 1))
