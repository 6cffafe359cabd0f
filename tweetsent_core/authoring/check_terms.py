"""Finds entries that are well formed but work against another, or that no post can reach."""

from collections.abc import Container, Iterator
from pathlib import Path

from tweetsent_core.packs.borrowed import borrowed_scores
from tweetsent_core.packs.folder import Fault, rows
from tweetsent_core.packs.lexicon import Lexicon
from tweetsent_core.packs.tables import NEGATES, PACK_TABLES, Tables
from tweetsent_core.packs.writing import TELLING_SHARE, Writing, unspaced_run
from tweetsent_core.text.analyzer import Analyzer

ROLES = {
    "negators": "a negator",
    "false_negations": "a false negation",
    "intensifiers": "an intensifier",
    "diminishers": "a diminisher",
    "contrasts": "a contrast",
}
RUN_TOGETHER = 4
EXCLUSIVE = (("diminishers", "intensifiers"), ("false_negations", "negators"), ("stopwords", "negators"))


class Listing:
    """A pack's own tables, and the line of each term."""

    def __init__(self, folder: Path, tables: Tables) -> None:
        self.tables = tables
        self._folder, self._term = folder, Writing(tables).term
        self._lines = {
            name: {self._term(cells[0]): line for line, cells in rows(folder / f"{name}.tsv")}
            for name in PACK_TABLES
        }

    def fault(self, table: str, term: str, message: str) -> Fault:
        return Fault(self._folder / f"{table}.tsv", self._lines[table][term], message)

    def place(self, table: str, term: str) -> str:
        return f"{table}.tsv:{self._lines[table][term]}"

    def overridden(self, table: str) -> Iterator[Fault]:
        """Rows that lose to a later one whose term is another spelling of theirs."""
        file = self._folder / f"{table}.tsv"
        last = {self._term(cells[0]): cells for _, cells in rows(file)}
        for line, (written, *values) in rows(file):
            other, *kept = last[term := self._term(written)]
            if other.lower() != written.lower() and kept != values:
                place = self.place(table, term)
                yield Fault(file, line, f"'{written}' is read as the same word as '{other}' ({place})")


def conflicts(listing: Listing) -> Iterator[Fault]:
    tables = listing.tables
    yield from _slang_faults(listing)
    for table in ("lexicon", "slang", *ROLES):
        yield from listing.overridden(table)
    for table, other in EXCLUSIVE:
        for term in getattr(tables, table).keys() & getattr(tables, other).keys():
            yield listing.fault(
                table, term, f"'{term}' is also {ROLES[other]} ({listing.place(other, term)})"
            )
    borrowed = borrowed_scores(tables)
    for word in tables.stopwords:
        if word in tables.lexicon:
            source = listing.place("lexicon", word) if tables.lexicon[word][0] else ""
        else:
            source = "a borrowed lexicon" if borrowed.get(word) else ""
        if source:
            yield listing.fault("stopwords", word, f"'{word}' is also a sentiment word ({source})")
    for word in tables.protected.keys() & tables.slang.keys():
        place = listing.place("slang", word)
        yield listing.fault(
            "protected", word, f"'{word}' is also a slang form ({place}), which then never applies"
        )


def _slang_faults(listing: Listing) -> Iterator[Fault]:
    slang = listing.tables.slang
    for form, normal in slang.items():
        # A form that maps to itself is being kept from the other normalizers.
        onward = [word for word in normal.split() if word != form and slang.get(word, word) != word]
        if cycle := onward and _cycle(form, slang):
            yield listing.fault("slang", form, f"slang cycle: {' → '.join(cycle)}")
        elif onward:
            word = onward[0]
            chain = (
                f"'{form}' gives '{word}', which {listing.place('slang', word)} rewrites to '{slang[word]}'"
            )
            yield listing.fault("slang", form, f"slang chain: {chain}; give the final form here")


def _cycle(form: str, slang: dict[str, str]) -> list[str]:
    """The shortest way from a form back to itself through other forms, if there is one."""
    paths, seen = [[form]], {form}
    for path in paths:
        for word in slang.get(path[-1], "").split():
            if word == form and len(path) > 1:
                return [*path, form]
            if word not in seen:
                seen.add(word)
                paths.append([*path, word])
    return []


def unreachable_terms(
    listing: Listing, analyzer: Analyzer, reported: Container[tuple[Path, int]]
) -> Iterator[Fault]:
    """Reads each term as a post, to see that it still has its meaning after the normalizers."""
    lexicon, slang = analyzer.language.lexicon, listing.tables.slang
    yield from _uncut_text(listing, analyzer)
    for table in ("lexicon", *ROLES):
        terms = list(getattr(listing.tables, table))
        batch = analyzer(terms)
        for post, term in enumerate(terms):
            entries = batch.entries[batch.starts[post] : batch.ends[post]].tolist()
            if lexicon.index[term] in entries or _means_the_same(lexicon, table, term, entries):
                continue
            read = " ".join(word.text for word in batch.words(post))
            lacks = f"is not {ROLES[table]}" if table in ROLES else "has no such score"
            cause = (
                f"{listing.place('slang', term)} rewrites '{term}' to"
                if term in slang
                else f"'{term}' is read as"
            )
            advice = "list that form instead"
            if table == "negators" and term.startswith("-"):
                advice = f"a suffix that negates goes in affixes.tsv, as '{term}<TAB>-<TAB>{NEGATES}'"
            fault = listing.fault(table, term, f"{cause} '{read}', which {lacks}; {advice}")
            if fault[:2] not in reported:
                yield fault


def _uncut_text(listing: Listing, analyzer: Analyzer) -> Iterator[Fault]:
    """A term of a script without spaces matches when it stands alone, as it never does in a post."""
    terms = [
        (table, term)
        for table in ("lexicon", *ROLES)
        for term in getattr(listing.tables, table)
        if unspaced_run().fullmatch(term)
    ][:RUN_TOGETHER]
    if terms and len(analyzer(["".join(term for _, term in terms) * 5]).words(0)) == 1:
        table, term = terms[0]
        cause = (
            "the pack's tokenizer leaves it uncut; set recipe.tokenize.name to tweet in pack.yaml"
            if analyzer.language.writing.is_unspaced
            else f"it is cut only for a pack with {TELLING_SHARE:.0%} or more of its terms in such a script"
        )
        yield listing.fault(table, term, f"'{term}' can't match in text without spaces: {cause}")


def _means_the_same(lexicon: Lexicon, table: str, term: str, entries: list[int]) -> bool:
    own = lexicon.index[term]
    match table:
        case "negators":
            return bool(lexicon.is_negator[entries].any())
        case "false_negations":
            return not lexicon.is_negator[entries].any()
        case "contrasts":
            return bool(lexicon.is_contrast[entries].any())
        case "intensifiers" | "diminishers":
            return bool(lexicon.is_modifier[entries].any())
    if not lexicon.bears_sentiment[own]:
        return True
    if not lexicon.bears_sentiment[entries].any():
        return False
    # Where a negator takes part, the scorer decides the sign.
    opposed = lexicon.score[own] * lexicon.score[entries].sum() < 0
    return not opposed or bool(lexicon.is_negator[entries].any())
