"""Which rows are one post that was exported twice, and which posts are copies of each other."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tweetsent_core.arrays import Bools, Ints, word_keys
from tweetsent_core.io.arrays import filled_text, string_array, to_arrow
from tweetsent_core.io.options import any_of
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.roles import candidates, name_key
from tweetsent_core.packs.folder import installed_spellings

ENCLOSED = re.compile(r"\[[^\]]*\]|<[^>@]*>|\([^)]*\)|#[A-Z/0]+[!?]|\\N|-1|[-–—?._*]*")
# A spreadsheet writes a long id as 5.7E+17, which many posts then share.
ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+?\d+")
# A shorter id may be only a row's number in its own file.
SHORTEST_PLATFORM_ID = 10
REPOST_MARK = re.compile(r"\s*RT\s+@[\w.]+:?")
# In a lower-case run of text between spaces: a handle, a link, the mark of a repost, and punctuation.
NOT_WORDING = r"^\pP*(?:@|https?:|www\.).*|^rt$|\pP"
# Shorter posts, such as "very good", are often the same by chance.
FEWEST_WORDS_IN_A_COPY = 4
# Posts with this many distinct words are copies even if one word is added or changed.
FEWEST_WORDS_TO_VARY = 8
# Posts that open with this many same words are copies: platforms cut reposts short.
OPENING_WORDS = 14
# The hashes are divided into this many parts, which are sorted one at a time to save memory.
SHELVES = 8
POSTS_AT_ONCE = 20_000
Hashes = NDArray[np.uint64]
Words = tuple[Ints, Ints, Hashes]
"""For each word of some posts, in order: its post and its number. Then each number's hash."""


def known(cells: Sequence[str]) -> list[str]:
    """The cells, with "" for each placeholder such as `[deleted]` or `N/A`."""
    placeholders = set(filter(_is_placeholder, set(cells)))
    return ["" if cell in placeholders else cell for cell in cells]


def cells_in_role(posts: PostBatch, role: str) -> list[str]:
    """Where several columns could have the role, rows hold one post only if they agree in all of them."""
    cells: list[str] = []
    for rows, roles in posts.runs:
        names = [roles.columns[role]] if role in roles.columns else []
        if role in roles.doubts:
            names = candidates(role, posts.table.column_names, posts.spellings)
        columns = [filled_text(posts.table[name].slice(len(cells), rows)).to_pylist() for name in names]
        cells += (" ".join(row).strip() for row in zip(*columns, strict=True)) if columns else [""] * rows
    return cells


def files_of(posts: PostBatch) -> list[str]:
    return [roles.file for rows, roles in posts.runs for _ in range(rows)]


def first_rows(
    ids: Sequence[str],
    texts: Sequence[str],
    entities: Sequence[str],
    authors: Sequence[str],
    times: NDArray[np.datetime64],
    files: Sequence[str],
) -> Ints:
    """For each row, the first that holds the same post. A post exported for two entities counts for each."""
    rows_of_id: dict[str, list[int]] = {}
    first, uses = np.arange(len(ids)), Counter(ids)
    is_timed = (~np.isnat(times)).tolist()
    wordings_used = Counter(text.strip() for text in compress(texts, is_timed)) if "" in uses else Counter()
    for row, post_id in enumerate(ids):
        if (uses[post_id] if post_id else wordings_used[texts[row].strip()]) > 1:
            rows_of_id.setdefault(post_id, []).append(row)
    for post_id, rows in rows_of_id.items():
        facts = [
            (" ".join(texts[row].split()), authors[row].casefold().removeprefix("@"), times[row].item())
            for row in rows
        ]
        wordings, people, dates = (
            {value for value in column if value} for column in zip(*facts, strict=True)
        )
        # Exports write one time in several zones and precisions, so it only tells short ids apart.
        is_one_post = (
            (post_id == "0" or not _is_placeholder(post_id))
            and not ROUNDED.fullmatch(post_id)
            and max(len(wordings), len(people)) <= 1
            and (len(dates) <= 1 or len(post_id) >= SHORTEST_PLATFORM_ID)
        )
        seen, unsigned = dict[Hashable, int](), Counter[Hashable]()
        for row, (wording, author, time) in zip(rows, facts, strict=True):
            key: tuple[Hashable, ...] = entities[row].casefold(), wording
            if is_one_post:
                first[row] = seen.setdefault(key, row)
            # With no id of its own, a post is known by its text, author and time. With no author either,
            # two people may have written it, and only another file can repeat it.
            elif wording and time:
                unsigned[files[row], key, time] += not author
                first[row] = seen.setdefault((key, time, author or unsigned[files[row], key, time]), row)
    return first


def _is_placeholder(cell: str) -> bool:
    key = name_key(cell)
    return bool(ENCLOSED.fullmatch(cell) or (key and cell[0] != "@" and _placeholder_words().fullmatch(key)))


@cache
def _placeholder_words() -> re.Pattern[str]:
    """What platforms, spreadsheets and programs write where they have no value."""
    meanings = "before_placeholder", "placeholder_author", "after_placeholder"
    before, word, after = (any_of(map(name_key, installed_spellings()[meaning])) for meaning in meanings)
    return re.compile(f"(?:{before})?(?:{word}|0*)(?:{after})?")


def marked_as_reposts(texts: Sequence[str]) -> Bools:
    return np.array([REPOST_MARK.match(text) is not None for text in texts], bool)


def outer_reposts(posts: PostBatch) -> Bools:
    """In a platform's export the text to score is the original's, and only the outer one says RT."""
    marked = np.zeros(len(posts), bool)
    for name in {name for _, roles in posts.runs for name in roles.text_columns[1:]}:
        marked |= marked_as_reposts(filled_text(posts.table[name]).to_pylist())
    return marked


def copy_clusters(posts: PostBatch, rows: Ints) -> Ints:
    """For each of these rows, a number that it shares with its copies. A short post must be a repost."""
    family, words = text_families(pa.chunked_array(posts.text_array).take(to_arrow(rows)).combine_chunks())
    short = (words < FEWEST_WORDS_IN_A_COPY).nonzero()[0]
    is_repost = marked_as_reposts([posts.texts[row] for row in rows[short].tolist()])
    alone = short[~(is_repost | outer_reposts(posts)[rows[short]])]
    family[alone] = len(rows) + alone
    return family


def copies_of(texts: Sequence[str], originals: Sequence[str]) -> Bools:
    """Whether each text is one of the originals, or a copy of one."""
    if not (texts and originals):
        return np.zeros(len(texts), bool)
    family, _ = text_families(string_array([*texts, *originals]))
    same = set(map(str.strip, originals))  # a post with no words is in no family
    is_same: Bools = np.array([text.strip() in same for text in texts])
    return np.isin(family[: len(texts)], family[len(texts) :]) | is_same


def text_families(texts: pa.Array) -> tuple[Ints, Ints]:
    """`families` for posts that no language's analyzer has read, and how many words each has."""
    lengths = np.zeros(len(texts), int)

    def batches() -> Iterator[Words]:
        for start in range(0, len(texts), POSTS_AT_ONCE):
            chunks = pc.utf8_split_whitespace(pc.utf8_lower(texts.slice(start, POSTS_AT_ONCE)))
            distinct = chunks.flatten().dictionary_encode()
            words = pc.replace_substring_regex(distinct.dictionary, NOT_WORDING, "").to_pylist()
            hashes, numbers = np.unique(word_keys(words), return_inverse=True)
            word = numbers[np.from_dlpack(distinct.indices).astype(int)]
            is_word = hashes[word] != word_keys([""])
            post = np.from_dlpack(pc.list_parent_indices(chunks))[is_word]
            lengths[start : start + len(chunks)] = np.bincount(post, minlength=len(chunks))
            yield post + start, word[is_word], hashes.view(np.uint64)

    return families(batches(), np.zeros(len(texts), int)), lengths


def families(batches: Iterable[Words], groups: Ints) -> Ints:
    """For each post, a number that it shares with its copies. Posts of different `groups` are no copies."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    posts, random = len(groups), np.random.default_rng(0)
    of_group = random.integers(0, 2**64, groups.max() + 1, np.uint64)
    of_place = random.integers(0, 2**64, OPENING_WORDS, np.uint64) | np.uint64(1)
    shelves: list[list[tuple[Hashes, Ints]]] = [[] for _ in range(SHELVES)]
    for post, word, of_word in batches:
        worded, post = np.unique(post, return_inverse=True)
        keys, owners = _keys(post, word, of_group[groups[worded]], of_word, of_place)
        for number, shelf in enumerate(shelves):
            is_here = keys % SHELVES == number
            shelf.append((keys[is_here], worded[owners[is_here]]))

    links = np.hstack([_sharing_a_key(*map(np.concatenate, zip(*shelf, strict=True))) for shelf in shelves])
    graph = sparse.coo_array((np.ones(links.shape[1], bool), tuple(links)), (posts, posts))
    family: Ints = connected_components(graph, False)[1]
    return family


def _keys(post: Ints, word: Ints, of_post: Hashes, of_word: Hashes, of_place: Hashes) -> tuple[Hashes, Ints]:
    """The hashes that a copy would share one of, and the post of each. Every post has a word."""

    def sums(post: Ints, values: Hashes) -> Hashes:
        totals = of_post.copy()
        np.add.at(totals, post, values)
        return totals

    posts = np.arange(len(of_post))
    place = np.arange(len(post)) - post.searchsorted(posts)[post]
    opens = place < OPENING_WORDS
    openings = sums(post[opens], of_word[word[opens]] * of_place[place[opens]])

    width = max(len(of_word), 1)
    pairs = np.sort(post * width + word)
    post, word = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], width)
    whole = sums(post, of_word[word])
    is_long = np.bincount(post, minlength=len(posts)) >= FEWEST_WORDS_TO_VARY
    varies = is_long[post]
    keys = np.concatenate([openings, whole[is_long], (whole[post] - of_word[word])[varies]])
    return keys, np.concatenate([posts, posts[is_long], post[varies]])


def _sharing_a_key(keys: Hashes, owners: Ints) -> Ints:
    order = np.argsort(keys)
    same = (np.diff(keys[order]) == 0).nonzero()[0]
    return np.stack([owners[order[same]], owners[order[same + 1]]])
