"""Invented posts made from a pack's own tables, for the contract checks to run strategies on."""

import dataclasses
import random
from collections.abc import Sequence

import numpy as np

from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.language import Language
from tweetsent_core.packs.folder import RESOURCES
from tweetsent_core.recipe import load_recipe
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.batch import Batch

POSTS = 120
INVENTED = read_mapping(RESOURCES / "authoring" / "specimen.yaml")
FILLERS, LONG_WORD = INVENTED["fillers"], "a" * 300


class Specimen:
    """Negative, neutral and positive posts by turns, and then some awkward ones."""

    def __init__(self, lang: str, posts: Sequence[str] = ()) -> None:
        self._steps = load_recipe("rules", lang).analyzer
        tables = self._steps.language.tables
        if not tables.lexicon:
            lexicon = {word: (score, None) for word, score in INVENTED["lexicon"].items()}
            tables = dataclasses.replace(tables, lexicon=dict(lexicon), negators={INVENTED["negator"]: None})
        self.language = Language(tables)
        self.texts = [*self._invented(), *INVENTED["awkward"], LONG_WORD, *posts]
        self.everything = list(range(len(self.texts)))
        self.labels = np.sign(self.batch(self.everything).scored.totals).astype(int) + 1

    def analyzer(self) -> Analyzer:
        """A new one each time, which numbers words afresh, as another process would."""
        return Analyzer(self.language, self._steps.tokenizer, self._steps.normalizers, self._steps.scorer)

    def batch(self, rows: Sequence[int]) -> Batch:
        return self.analyzer()([self.texts[row] for row in rows])

    def _invented(self) -> list[str]:
        tables, pick = self.language.tables, random.Random(0)
        signs = {term: np.sign(score) for term, (score, _) in tables.lexicon.items() if score}
        sides = [[term for term in signs if signs[term] == sign][:6] for sign in (-1, 0, 1)]
        negators, informal = list(tables.negators)[:3], list(tables.slang)[:10]
        posts = []
        for number in range(POSTS):
            words = pick.sample([*FILLERS, *informal], pick.randint(2, 5))
            if side := sides[number % 3]:
                words += [*(negators[:1] if number % 11 == 0 else []), pick.choice(side)]
            if number % 2:
                words.append(pick.choice(INVENTED["symbols"][number % 3]))
            posts.append(" ".join(words) + pick.choice(["", ".", "!"]))
        return posts
