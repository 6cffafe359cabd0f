"""How much of a pool a pack can read."""

from dataclasses import dataclass, field

from tweetsent_core.authoring.usage import Usage

UNKNOWN_SHOWN = 15
# Percentages. Below them, a pack's rules call most opinions neutral.
FEWEST_WITH_SENTIMENT, FEWEST_KNOWN = 35, 75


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
    shortfalls: list[str] = field(default_factory=list)
    """Why the pack covers too little of this pool to be of use. Empty if it covers enough."""


def coverage(usage: Usage) -> Coverage:
    batch, words = usage.batch, int(usage.uses.sum())
    scored = usage.language.lexicon.score[batch.entries] != 0
    unknown = {
        usage.terms[term]: int(usage.uses[term])
        for term in usage.commonest(1)
        if not usage.is_known(usage.terms[term])
    }
    covered = Coverage(
        posts=len(batch),
        words=words,
        known_words=100 * (words - sum(unknown.values())) / max(words, 1),
        posts_with_sentiment_word=100 * float((batch.sum(scored & ~batch.is_symbol) > 0).mean()),
        posts_with_any_evidence=100 * float((batch.sum(scored) > 0).mean()),
        commonest_unknown=dict(list(unknown.items())[:UNKNOWN_SHOWN]),
    )
    if covered.posts_with_sentiment_word < FEWEST_WITH_SENTIMENT:
        covered.shortfalls.append(
            f"Its rules will call most posts neutral: under {FEWEST_WITH_SENTIMENT}% have a sentiment word. "
            "Add to lexicon.tsv; `tweetsent pack suggest` lists candidates."
        )
    if covered.known_words < FEWEST_KNOWN:
        covered.shortfalls.append(
            f"It knows under {FEWEST_KNOWN}% of the words. If the posts are in its language, "
            "set wordfreq in pack.yaml, or add to words.tsv and slang.tsv."
        )
    lexicon = usage.language.lexicon
    if not (lexicon.is_negator.any() or lexicon.negates_late):
        covered.shortfalls.append(
            "It has no negator, so it reads a denial as its opposite. Add to negators.tsv."
        )
    return covered
