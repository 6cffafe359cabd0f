from dataclasses import dataclass

from tweetsent.plugin import Estimate, Estimator, Evidence, wilson


@dataclass
class PlainCount(Estimator):
    """Counts the audit's labels, with half a post added to each."""

    def estimate(self, evidence: Evidence) -> Estimate:
        counts = evidence.by_group(evidence.labels)
        shares = (counts + 0.5) / (counts + 0.5).sum(axis=1, keepdims=True)
        return wilson(shares, counts.sum(axis=1, keepdims=True))
