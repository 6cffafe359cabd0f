"""Takes private numbers and e-mail addresses out of posts, before anything learns words from them."""

import re

from tweetsent_core.text.batch import Batch

# Card, phone and account numbers have at least this many digits. Dates and large sums go with them.
FEWEST_DIGITS = 6
# What people put between groups of digits, and the invisible marks that come with pasted ones.
BETWEEN_DIGITS = r"[\s.,/()_*·•\-\u00ad\u200b-\u2015\u202a-\u202e\u2060\u2212\u20e3\ufe0f\uff0d\uff0e]"
# The first group is an emoji written as an HTML entity.
NUMBER = re.compile(rf"(&#\d{{6}};)|\d(?:{BETWEEN_DIGITS}{{0,3}}+\d){{{FEWEST_DIGITS - 1},}}+")
ADDRESS = re.compile(r"(?<![\w.+%'’-])[\w.+%'’-]++[@\uff20][\w-]++(?:\.[\w-]++)++")
# Tokenizers read an address as a link, so a link stands in for it.
ANY_LINK = " http://url "


def redacted(text: str, number: str = "") -> str:
    """`number` takes the place of each private number. No space is added, so links and handles stay whole."""
    return NUMBER.sub(lambda found: found[1] or number, ADDRESS.sub(ANY_LINK, text))


def without_private(batch: Batch) -> Batch:
    """The posts to fit a vocabulary on. It works on their text, since tokens part a number's groups."""
    if without_private not in batch.shared:
        texts = [redacted(text) for text in batch.texts]
        batch.shared[without_private] = None if texts == list(batch.texts) else batch.analyzer(texts)
    changed: Batch | None = batch.shared[without_private]
    return batch if changed is None else changed
