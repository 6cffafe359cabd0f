"""Writes resources/common/names.tsv: the packs' words that people write with a capital inside a sentence.

    python tools/learn_names.py POOL...

Each pool is a file of posts in one language. Only words that a pack's dictionary already has are listed.
"""

import re
import sys
from collections import Counter, defaultdict

from tweetsent_core.language import ANY_LANGUAGE, Language
from tweetsent_core.packs.folder import RESOURCES
from tweetsent_core.packs.tables import CAPITALISED
from tweetsent_core.reading import read_all
from tweetsent_core.registry import registry
from tweetsent_core.text.detection import main_language

HEADING = "# Learned by tools/learn_names.py. Names, and words that are often part of one: word, kind\n"
INSIDE = re.compile(r"(?<=[^\W\d_] )[^\W\d_]{2,}\b(?!['’](?!s\b))")
HANDLE = re.compile(r"[@#]\w+")
FEWEST_USES = 3
# The shares of a word's uses that have a capital.
OF_A_NAME, OF_A_PART = 0.6, 0.25


def capital_shares(texts: set[str]) -> dict[str, float]:
    """From the posts that have some capitals, but not on most words."""
    uses, capitals = Counter[str](), Counter[str]()
    for text in texts:
        words = INSIDE.findall(HANDLE.sub(".", text))
        if not text.islower() and 3 * sum(map(str.islower, words)) >= 2 * len(words):
            uses.update({word.lower() for word in words if not word.isupper()})
            capitals.update({word.lower() for word in words if word.istitle()})
    return {word: capitals[word] / count for word, count in uses.items() if count >= FEWEST_USES}


def main(pools: list[str]) -> None:
    posts = defaultdict(set)
    for pool in pools:
        texts = read_all([pool]).texts
        posts[main_language(texts)].update(texts)
    shares = {code: capital_shares(texts) for code, texts in posts.items()}
    codes = [code for code in registry().names("language") if code != ANY_LANGUAGE]
    zipfs = {code: Language.installed(code).dictionary.common for code in codes}
    lines = []
    for word in sorted({word for listed in zipfs.values() for word in listed}):
        seen = {code: found[word] for code, found in shares.items() if word in found}
        # The language that uses it most decides, since another may know it only from titles.
        home = max(codes, key=lambda code: zipfs[code].get(word, 0))
        if (share := seen.get(home, min(seen.values(), default=0))) >= OF_A_PART:
            lines.append(f"{word}\t{'name' if share >= OF_A_NAME else CAPITALISED}\n")
    (RESOURCES / "common" / "names.tsv").write_text(HEADING + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
