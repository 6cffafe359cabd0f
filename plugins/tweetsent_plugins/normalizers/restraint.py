"""Reasons to leave a word as it was typed, shared by the steps that guess."""

from tweetsent.plugin import Flag, Language, Token

LIKE_A_NAME = Flag.TITLE | Flag.CAPITALS | Flag.IN_HASHTAG


def is_valid(language: Language, word: str) -> bool:
    """Whether the word, or the stem that it inflects, is in a checked dictionary or another pack's.

    It may load that dictionary, so steps ask last, when they are about to change a word.
    """
    checked = language.dictionary.checked
    if word in checked or language.is_foreign(word):
        return True
    return any(stem in checked for stem in language.lexicon.affixes.stems(word, 1))


def respelt(language: Language, token: Token, text: str) -> list[Token]:
    """The token as `text`. It keeps its score if only the typed form leads to one."""
    lexicon = language.lexicon
    base = lexicon.base(token.text)
    score = lexicon.score[lexicon.index.get(base, 0)]
    if score and " " not in text and lexicon.base(text) not in lexicon.index:
        return [Token(text, token.kind, token.flags | Flag.SETTLED, base)]
    return token.becomes(text, Flag.SETTLED)
