"""The `swaps` step: the one slip that can be mended with a few look-ups, and so in a fast model."""

from dataclasses import dataclass

from tweetsent.plugin import Language, Normalizer, Rewrite, Token, Weight
from tweetsent_plugins.normalizers.restraint import LIKE_A_NAME

SHORTEST_MENDED = 3


@dataclass
class Swaps(Normalizer):
    """Mends an unknown word that is a common one with two neighbouring letters swapped."""

    # The Zipf frequency that the mended word must have.
    lowest: Weight = 3.5

    def prepare(self, language: Language) -> Rewrite:
        common, lexicon = language.dictionary.common, language.lexicon

        def mend(token: Token) -> list[Token] | None:
            text = token.text
            if text in common or token.flags & LIKE_A_NAME or len(text) < SHORTEST_MENDED:
                return None
            known = common.keys() & [
                f"{text[:n]}{text[n + 1]}{text[n]}{text[n + 2 :]}" for n in range(len(text) - 1)
            ]
            if not known or lexicon.lists(token.base or text):
                return None
            zipf, meant = max((common[word], word) for word in known)
            return [token._replace(text=meant, base=lexicon.base(meant))] if zipf >= self.lowest else None

        return mend
