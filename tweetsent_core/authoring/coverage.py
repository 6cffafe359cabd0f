"""How much of a pool a pack can read."""

from dataclasses import dataclass

from tweetsent_core.authoring.usage import Usage

UNKNOWN_SHOWN = 15


@dataclass
class Coverage:
    """Shares are percentages."""

    posts: int
    """Distinct posts."""
    words: int
    known_words: float
    """Words that, once normalised, are in the pack's tables or are common in its language."""
    posts_with_sentiment_word: float
    posts_with_any_evidence: float
    """A sentiment word, an emoji or an emoticon."""
    commonest_unknown: dict[str, int]


def coverage(usage: Usage) -> Coverage:
    batch, words = usage.batch, int(usage.uses.sum())
    scored = usage.language.lexicon.score[batch.entries] != 0
    unknown = {
        usage.terms[term]: int(usage.uses[term])
        for term in usage.commonest(1)
        if not usage.is_known(usage.terms[term])
    }
    return Coverage(
        posts=len(batch),
        words=words,
        known_words=100 * (words - sum(unknown.values())) / max(words, 1),
        posts_with_sentiment_word=100 * float((batch.sum(scored & ~batch.is_symbol) > 0).mean()),
        posts_with_any_evidence=100 * float((batch.sum(scored) > 0).mean()),
        commonest_unknown=dict(list(unknown.items())[:UNKNOWN_SHOWN]),
    )
