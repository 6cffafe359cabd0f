"""spaCy's rule-based tokenizer as a plugin."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tweetsent.plugin import Kind, Language, Piece, Tokenizer, UsageError, missing_extra
from tweetsent_plugins.tokenizers.recut import without_spaces
from tweetsent_plugins.tokenizers.tweet import tweet_cut

LONGEST_WORD = 100


def _lengths_spacy_takes(run: str) -> list[tuple[int, int]]:
    return [(start, min(start + LONGEST_WORD, len(run))) for start in range(0, len(run), LONGEST_WORD)]


@dataclass
class SpacyTokenizer(Tokenizer):
    """Splits words as spaCy does for the language; links, mentions, hashtags and emoji stay whole."""

    def prepare(self, language: Language) -> Callable[[str], Iterable[Piece]]:
        try:
            import spacy
        except ImportError as error:
            raise missing_extra("The spacy tokenizer", "spacy") from error
        code = language.code
        try:
            # spaCy imports a module by this name, so nothing but a plain code may reach it.
            spacy.util.get_lang_class(code if code.isalpha() else "?")
        except ImportError:
            raise UsageError(f"spaCy has no language '{code}'. Use tokenize.name=tweet.") from None
        try:
            split = spacy.blank(code).tokenizer
        except ImportError as error:
            raise UsageError(
                f"spaCy's tokenizer for '{code}' needs another package. tokenize.name=tweet needs none, "
                f"and finds the pack's terms in text without spaces too. spaCy says: {error}"
            ) from None
        tweet = tweet_cut(language)
        if language.writing.is_unspaced:
            tweet = without_spaces(tweet, language, _lengths_spacy_takes)

        def cut(chunk: str) -> Iterable[Piece]:
            for start, end, kind in tweet(chunk):
                if kind != Kind.WORD or end - start > LONGEST_WORD:
                    yield start, end, kind
                    continue
                for token in split(chunk[start:end]):
                    first = start + token.idx
                    yield first, first + len(token), Kind.PUNCTUATION if token.is_punct else Kind.WORD

        return cut
