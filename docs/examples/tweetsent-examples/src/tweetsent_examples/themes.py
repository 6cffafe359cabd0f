from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Count, Floats, ThemeFinder, ThemeKeywords


@dataclass
class TopWords(ThemeFinder):
    """Each of the weightiest keywords is a theme of its own."""

    most: Count = 10

    def themes(self, keywords: ThemeKeywords) -> Floats:
        merit = keywords.weights * keywords.present.sum(axis=0)
        best = np.argsort(-merit, kind="stable")[: min(self.most, np.count_nonzero(merit))]
        return (best[:, None] == np.arange(len(merit))) * keywords.weights
