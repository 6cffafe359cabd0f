"""Fills a new pack's tables, keeps the evidence for review, and trains its model."""

from collections.abc import Sequence
from pathlib import Path

from tweetsent_core.authoring.check import pack_faults
from tweetsent_core.authoring.opening import new_to_parent, pack_analyzer, pack_recipe
from tweetsent_core.authoring.probe import PROBES, Entry, Probe, felt_words, group_words, role_entries
from tweetsent_core.authoring.suggestions import for_review, suggestion_table
from tweetsent_core.authoring.usage import FEWEST_CAPITALS, Usage, coverage
from tweetsent_core.io.writers import write_table
from tweetsent_core.learning.bootstrapping import bootstrap_texts
from tweetsent_core.learning.pool import FEWEST_POSTS
from tweetsent_core.packs.folder import SHIPPED_MODEL, read_pack, read_settings
from tweetsent_core.progress import log
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.tokens import Kind

MOST_LISTED_WORDS, MOST_POOL_WORDS = 15_000, 4_000
# A word that no list has may be someone's name, unless several posts use it.
FEWEST_USES = 3
MOST_WORDS_WITH_ROLES, MUCH_USED = 4_000, 1_500
# A wrong score for one of the commonest words spoils many posts.
COMMONEST, CLEAR_IF_COMMON = 200, 0.45
# Seen in this many posts, a word has shown whether it has a feeling of its own or only strengthens others.
TELLING_PASSAGES = 2
# If more than this fraction of the sentiment words seem to be names, the language capitalises its nouns.
MOST_NAMES_SHARE = 0.15
DRAFTED = "# Drafted by a model, and not yet reviewed.\n"
FROM_SPACY = "# From spaCy (MIT licence), less the words that may carry sentiment.\n"


def draft_pack(folder: Path, review: Path, stop_words: Sequence[str], posts: list[str] | None) -> None:
    """`folder` holds a pack with empty tables."""
    analyzer = pack_analyzer(folder)
    usage = None if posts is None else Usage(analyzer, posts)
    entries = _entries(new_to_parent(_candidates(analyzer, usage, stop_words), folder), stop_words, usage)
    for table in dict.fromkeys(entry.table for entry in entries):
        lines = ("\t".join([entry.term, *entry.cells]) + "\n" for entry in entries if entry.table == table)
        with (folder / f"{table}.tsv").open("a", encoding="utf-8", newline="\n") as file:
            file.writelines([FROM_SPACY if table == "stopwords" else DRAFTED, *lines])
    _drop_faulty_rows(folder)
    tables = read_pack(folder)
    kept = [entry for entry in entries if entry.evidence and entry.term in getattr(tables, entry.table)]
    write_table(review, suggestion_table([for_review(entry, usage) for entry in kept]))
    if read_settings(folder).extends:
        return  # it has its parent's negators and model
    if not (tables.lexicon and tables.negators):
        log.warning(
            "The encoder found no %s, so it may not know this language. Trust none of the draft unread.",
            "negator" if tables.lexicon else "sentiment word",
        )
    if posts is None:
        return
    if shortfalls := coverage(Usage(pack_analyzer(folder), posts)).shortfalls:
        log.warning("The draft covers too little of these posts to be of use. %s", " ".join(shortfalls))
    if len(posts) < FEWEST_POSTS:
        log.warning(
            "No model is trained: that takes %d different posts, and thousands work better.", FEWEST_POSTS
        )
    elif not tables.lexicon:
        log.warning("No model is trained. Write the lexicon, then run `tweetsent bootstrap`.")
    else:
        # As `bootstrap` does, but with the encoder as the only teacher.
        recipe = pack_recipe(folder, "default", seed=PROBES["teacher"])
        recipe.lang, recipe.analyzer = folder.name, pack_analyzer(folder, recipe)
        bootstrap_texts(recipe, posts).model.save(folder / SHIPPED_MODEL)


def _candidates(analyzer: Analyzer, usage: Usage | None, stop_words: Sequence[str]) -> list[str]:
    """The commonest first, and only those that the pack reads as they are written."""
    dictionary = analyzer.language.dictionary
    words = [*sorted(dictionary.common, key=dictionary.zipf, reverse=True)[:MOST_LISTED_WORDS], *stop_words]
    if usage:
        known = set(words)
        used = (word for word, term in usage.commonest(1).items() if not usage.is_name[term])
        real = [word for word in used if dictionary.any_zipf(word) or usage.uses_of(word) >= FEWEST_USES]
        words += [word for word in real if word not in known][:MOST_POOL_WORDS]
    words = [word for word in dict.fromkeys(words) if not any(map(str.isdigit, word))]
    batch = analyzer(words)
    return [
        word
        for row, word in enumerate(words)
        if [(w.text, w.kind) for w in batch.words(row)] == [(word, Kind.WORD)]
    ]


def _entries(words: list[str], stop_words: Sequence[str], usage: Usage | None) -> list[Entry]:
    probe, stops = Probe(), set(stop_words)
    much_used = list(usage.commonest(2))[:MUCH_USED] if usage else []
    leaning = felt_words(probe, words, usage, stops.union(much_used))
    commonest = stops.union(words[:COMMONEST])
    clear = [
        f for f in leaning if f.is_clear and (f.word not in commonest or abs(f.feeling) >= CLEAR_IF_COMMON)
    ]
    clear_words = [found.word for found in clear]
    people = group_words(probe, clear_words) | (names_among(clear_words, usage) if usage else set())
    felt = {found.word: found for found in clear if found.word not in people}
    common = [word for row, word in enumerate(words) if row < MOST_WORDS_WITH_ROLES or word in stops]
    roles, roleless = role_entries(probe, common, felt, usage)
    opinions = {word for word, found in felt.items() if len(found.in_posts) >= TELLING_PASSAGES}
    roles = [entry for entry in roles if entry.table != "intensifiers" or entry.term not in opinions]
    taken = {entry.term for entry in roles}
    lexicon = [Entry("lexicon", w, (f"{f.score:g}",), f.evidence) for w, f in felt.items() if w not in taken]
    plain = stops & roleless & {found.word for found in leaning if found.is_plain} - felt.keys()
    return [*roles, *lexicon, *(Entry("stopwords", word, (), "") for word in sorted(plain))]


def names_among(words: Sequence[str], usage: Usage) -> set[str]:
    """The `words` that the pool writes as names, though a word list has them."""
    capitalised, inside = usage.capitals
    used = [usage.number[word] for word in words if word in usage.number]
    telling = [term for term in used if inside[term] >= FEWEST_CAPITALS]
    names = {usage.terms[t] for t in telling if usage.is_name[t] and capitalised[t] >= FEWEST_CAPITALS}
    return names if len(names) <= MOST_NAMES_SHARE * len(telling) else set()


def _drop_faulty_rows(folder: Path) -> None:
    """Entries change how other words are read, so some can't be reached once all are in place."""
    faults = pack_faults(folder)
    for file in {fault.file for fault in faults if fault.file.suffix == ".tsv"}:
        faulty = {fault.line for fault in faults if fault.file == file}
        lines = enumerate(file.read_text(encoding="utf-8").split("\n"), 1)
        file.write_text("\n".join(text for line, text in lines if line not in faulty), "utf-8", newline="\n")
