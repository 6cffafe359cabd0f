"""Fills a new pack's tables, has a large model review them if asked, and keeps the evidence for a person."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

from tweetsent_core.authoring.check import pack_faults
from tweetsent_core.authoring.opening import new_to_parent, pack_analyzer
from tweetsent_core.authoring.people import group_words, shipped_terms
from tweetsent_core.authoring.probe import FACTORS, PROBES, Entry, Probe, felt_words, role_entries
from tweetsent_core.authoring.suggestions import for_review, suggestion_table
from tweetsent_core.authoring.usage import FEWEST_CAPITALS, FEWEST_POSTS_TO_SHARE, Usage, coverage
from tweetsent_core.errors import TweetsentError
from tweetsent_core.io.writers import write_table
from tweetsent_core.labels import Codebook
from tweetsent_core.llm.asking import LargeModel
from tweetsent_core.packs.folder import read_pack, read_settings, terms_with
from tweetsent_core.packs.tables import GROUPS_OF_PEOPLE, MAX_SCORE
from tweetsent_core.progress import log
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.tokens import Flag, Kind
from tweetsent_core.text.word_lists import NAMES_FILE

MOST_LISTED_WORDS, MOST_POOL_WORDS = 15_000, 4_000
MOST_WORDS_WITH_ROLES = 2_000
# The least sureness of a drafted word. A wrong stop word, or one of the commonest, would spoil many posts.
SURE, SURE_IF_COMMON, COMMONEST = 0.7, 0.85, 100
DRAFTED = "# Model-written: drafted by an encoder, and not yet reviewed by a person.\n"
REVIEWED = "# Model-written, with the help of {}, and not yet reviewed by a person.\n"
FROM_SPACY = "# From spaCy (MIT licence), less the words that may carry sentiment.\n"

QUESTIONS = PROBES["questions"]
WORDS_PER_QUESTION, MOST_TERMS, LONGEST_PHRASE = 40, 100, 4
SCORES = {form: n for n in range(-MAX_SCORE, MAX_SCORE + 1) for form in (f"{n}", f"{n:+}")}
BY_LARGE_MODEL = "the large model"


def draft_pack(
    folder: Path, review: Path, stop_words: Sequence[str], posts: list[str] | None, llm: LargeModel | None
) -> None:
    """`folder` holds a pack with empty tables."""
    analyzer, settings = pack_analyzer(folder), read_settings(folder)
    usage, dictionary = None if posts is None else Usage(analyzer, posts), analyzer.language.dictionary
    reviewer = llm and Reviewer(llm, settings.name or folder.name, lambda word: dictionary.any_zipf(word) > 0)
    # It comes first, so that a wrong address or key is known before the encoder's minutes are spent.
    written = reviewer.written() if reviewer else []
    words = new_to_parent(_candidates(analyzer, usage, stop_words), folder)
    entries = _entries(words, stop_words, usage, analyzer.language.tables.wordfreq)
    entries.sort(key=lambda entry: -usage.uses_of(entry.term) if usage else 0)
    entries = reviewer.reviewed(entries, written) if reviewer else entries
    for table in dict.fromkeys(entry.table for entry in entries):
        own = [entry for entry in entries if entry.table == table]
        is_reviewed = any(BY_LARGE_MODEL in entry.evidence for entry in own)
        source = REVIEWED.format(llm.name) if llm and is_reviewed else DRAFTED
        with (folder / f"{table}.tsv").open("a", encoding="utf-8", newline="\n") as file:
            file.write(FROM_SPACY if table == "stopwords" else source)
            file.writelines("\t".join([entry.term, *entry.cells]) + "\n" for entry in own)
    _drop_faulty_rows(folder)
    tables = read_pack(folder)
    rows = [for_review(e, usage) for e in entries if e.evidence and e.term in getattr(tables, e.table)]
    if usage:
        rows = [replace(row, example=usage.without_private_words(row.example)) for row in rows]
    write_table(review, suggestion_table(rows))
    if settings.extends:
        return  # it has its parent's negators
    if not (tables.lexicon and tables.negators):
        log.warning(
            "The encoder found no %s, so it may not know this language. Trust none of the draft unread.",
            "negator" if tables.lexicon else "sentiment word",
        )
    if posts and (shortfalls := coverage(Usage(pack_analyzer(folder), posts)).shortfalls):
        log.warning("The draft covers too little of these posts to be of use. %s", " ".join(shortfalls))


def _candidates(analyzer: Analyzer, usage: Usage | None, stop_words: Sequence[str]) -> list[str]:
    """The commonest first, and only those that the pack reads as they are written."""
    dictionary = analyzer.language.dictionary
    words = [*sorted(dictionary.common, key=dictionary.zipf, reverse=True)[:MOST_LISTED_WORDS], *stop_words]
    if usage:
        left_out = usage.private_words.union(words)
        words += [word for word in usage.commonest(1) if word not in left_out][:MOST_POOL_WORDS]
    words = [word for word in dict.fromkeys(words) if not any(map(str.isdigit, word))]
    batch = analyzer(words)
    return [
        word
        for row, word in enumerate(words)
        if [(w.text, w.kind) for w in batch.words(row)] == [(word, Kind.WORD)]
    ]


def _entries(
    words: list[str], stop_words: Sequence[str], usage: Usage | None, code: str | None
) -> list[Entry]:
    probe, stops = Probe(), set(stop_words)
    leaning, commonest = felt_words(probe, words, usage, stops), stops.union(words[:COMMONEST])
    groups = group_words([word for word in words if word not in commonest], code)
    people = {word: kind for word, kind in groups.items() if kind in GROUPS_OF_PEOPLE}
    unscored = groups.keys() | _names(usage) - commonest
    felt = {
        found.word: found
        for found in leaning
        if found.word not in unscored
        and found.sureness >= (SURE_IF_COMMON if found.word in commonest else SURE)
    }
    common = [word for row, word in enumerate(words) if row < MOST_WORDS_WITH_ROLES or word in stops]
    roles, roleless = role_entries(probe, [word for word in common if word not in unscored], felt, usage)
    # A word that is surely felt does more than strengthen others.
    roles = [entry for entry in roles if entry.table != "intensifiers" or entry.term not in felt]
    taken = {entry.term for entry in roles}
    plain = stops & roleless & {found.word for found in leaning if found.is_plain}
    return [
        *roles,
        *(Entry("lexicon", w, (f"{f.score:g}",), f.evidence) for w, f in felt.items() if w not in taken),
        *(Entry("people", word, (kind,), "read like a group's name") for word, kind in people.items()),
        *(Entry("stopwords", word, (), "") for word in sorted(plain)),
    ]


def _names(usage: Usage | None) -> set[str]:
    """The listed names, unless the pool often has them in lower case, and what it writes as names."""
    names = {*terms_with(NAMES_FILE, "name"), *(t for t, k in shipped_terms("people").items() if k == "name")}
    if not usage or usage.capitalises_nouns:
        return names
    titled = usage.count(usage.is_plain_word & (usage.batch.flags == Flag.TITLE))
    are_names = usage.is_name & ((titled == usage.uses) | (usage.capitals[0] >= FEWEST_CAPITALS))
    are_words = usage.uses - titled >= titled + FEWEST_POSTS_TO_SHARE
    return names - set(compress(usage.terms, are_words)) | set(compress(usage.terms, are_names))


def _drop_faulty_rows(folder: Path) -> None:
    """Entries change how other words are read, so some can't be reached once all are in place."""
    faults = pack_faults(folder)
    for file in {fault.file for fault in faults if fault.file.suffix == ".tsv"}:
        faulty = {fault.line for fault in faults if fault.file == file}
        lines = enumerate(file.read_text(encoding="utf-8").split("\n"), 1)
        file.write_text("\n".join(text for line, text in lines if line not in faulty), "utf-8", newline="\n")


class Reviewer:
    """Has a large model write a draft's small tables and review its lexicon. No post is sent, only words.

    `is_word` tells whether the language has a word. A reply's other words never enter a table.
    """

    def __init__(self, llm: LargeModel, language: str, is_word: Callable[[str], bool]) -> None:
        self._llm, self._language, self._is_word = llm, language, is_word
        self._counts = Counter[str]()

    def written(self) -> list[Entry]:
        """The rows of the small tables. A list that is mostly unusable gives none."""
        wanted = QUESTIONS["tables"]
        self._llm.announce()
        entries: dict[str, Entry] = {}
        for name, reply in zip(wanted, self._ask("write", list(wanted.values())), strict=True):
            terms = [" ".join(term.lower().replace("’", "'").split()) for term in reply[:MOST_TERMS]]
            usable = [term for term in terms if self._is_term(term)]
            usable = usable if 2 * len(usable) > len(terms) else []
            self._counts.update({"unusable terms": len(terms) - len(usable), "unwritten lists": not usable})
            row = ("people", (name,)) if name in GROUPS_OF_PEOPLE else (name, ())
            cells = (FACTORS[name],) if name in FACTORS else row[1]
            entries = {
                term: Entry(row[0], term, cells, f"from {BY_LARGE_MODEL}") for term in usable
            } | entries
        return list(entries.values())

    def reviewed(self, draft: Sequence[Entry], written: Sequence[Entry]) -> list[Entry]:
        """A written table replaces the draft's, but people are added. `draft` has the most used first."""
        replaced = {entry.table for entry in written} - {"people"}
        # The draft has seen in the pool on which side of a sentiment word a term stands.
        drafted = {entry[:2]: entry.cells for entry in draft if entry.table in replaced}
        written = [entry._replace(cells=drafted.get(entry[:2], entry.cells)) for entry in written]
        taken = {entry.term for entry in written}
        kept = [entry for entry in draft if entry.table not in replaced and entry.term not in taken]
        verdicts = self._verdicts([entry.term for entry in kept if entry.table == "lexicon"])
        judged = [self._judged(e, verdicts.get(e.term, "")) if e.table == "lexicon" else e for e in kept]
        self._llm.report()
        log.info("The review: %s.", ", ".join(f"{n:,} {what}" for what, n in self._counts.items() if n))
        return [*written, *filter(None, judged)]

    def _verdicts(self, words: list[str]) -> dict[str, str]:
        parts = [words[at : at + WORDS_PER_QUESTION] for at in range(0, len(words), WORDS_PER_QUESTION)]
        try:
            replies = self._ask("review", ["\n".join(part) for part in parts])
        except TweetsentError as error:
            log.warning("The lexicon stays as drafted. %s", error)
            return {}
        pairs = (line.lower().partition("=") for reply in replies for line in reply)
        return {word.strip(): verdict.strip() for word, _, verdict in pairs}

    def _judged(self, entry: Entry, verdict: str) -> Entry | None:
        evidence = f"{entry.evidence}; {BY_LARGE_MODEL} says {verdict}"
        if verdict in GROUPS_OF_PEOPLE:
            outcome, judged = "moved to people", Entry("people", entry.term, (verdict,), evidence)
        elif verdict not in SCORES:
            outcome, judged = "left as drafted, with no usable reply", entry
        elif score := SCORES[verdict]:
            outcome, judged = "scored", Entry("lexicon", entry.term, (str(score),), evidence)
        else:
            outcome, judged = "removed", None
        self._counts[f"words {outcome}"] += 1
        return judged

    def _ask(self, question: str, messages: list[str]) -> list[list[str]]:
        codebook = Codebook(QUESTIONS[question].format(self._language), {}, several=True)
        return [list(reply or ()) for reply in self._llm.ask(messages, codebook)]

    def _is_term(self, term: str) -> bool:
        return 0 < len(words := term.split()) <= LONGEST_PHRASE and all(map(self._is_word, words))
