from dataclasses import dataclass

from tweetsent.plugin import Language, Normalizer, Rewrite, Token

LETTERS = str.maketrans("0134", "oiea")


@dataclass
class Leet(Normalizer):
    """Reads digits as letters where that gives a sentiment word: h4te becomes hate."""

    def prepare(self, language: Language) -> Rewrite:
        def rewrite(token: Token) -> list[Token] | None:
            plain = token.text.translate(LETTERS)
            return token.becomes(plain) if plain != token.text and plain in language.lexicon.index else None

        return rewrite
