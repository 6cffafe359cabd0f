"""Finds the faults in a pack's files, each with its line. docs/pack-format.md lists them."""

import re
from collections.abc import Container, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from tweetsent_core.authoring.opening import pack_analyzer, pack_recipe
from tweetsent_core.authoring.people import people_faults
from tweetsent_core.errors import InputError, TweetsentError, choices
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.labels import LABELS
from tweetsent_core.language import ANY_LANGUAGE, AUTO, Language
from tweetsent_core.model.model import read_model
from tweetsent_core.packs.borrowed import borrowed_scores
from tweetsent_core.packs.dictionary import wordfreq_codes
from tweetsent_core.packs.folder import (
    REMOVED_FILE,
    RESOURCES,
    SHIPPED_MODEL,
    Fault,
    PackSettings,
    installed_comparisons,
    lineage,
    load_tables,
    read_pack,
    read_spellings,
    read_table,
    rows,
)
from tweetsent_core.packs.lexicon import Lexicon
from tweetsent_core.packs.tables import (
    COMMON_TABLES,
    COMPARISONS,
    NEGATES,
    PACK_TABLES,
    PLAIN_FORM_TABLES,
    REMOVED,
    Tables,
    upgraded,
)
from tweetsent_core.packs.writing import TELLING_SHARE, Writing, unspaced_run
from tweetsent_core.params import build_fields
from tweetsent_core.registry import registry
from tweetsent_core.text.analyzer import Analyzer

CODE = re.compile(r"[a-z][a-z0-9]{1,15}(?:[-_][A-Za-z0-9]{1,15}){0,3}")
CODE_RULE = f"a code is two or more lower-case letters or digits, with an optional -region, and not '{AUTO}'"
ROLES = {
    "negators": "a negator",
    "false_negations": "a false negation",
    "intensifiers": "an intensifier",
    "diminishers": "a diminisher",
    "contrasts": "a contrast",
}
WORDFREQ_KEYS = ("wordfreq", "stands_for", "stands_for_distant", "encoder_checked_in")
# So many terms are run together, to see that text without spaces gets cut.
RUN_TOGETHER = 4
EXCLUSIVE = (("diminishers", "intensifiers"), ("false_negations", "negators"), ("stopwords", "negators"))
RULE_TABLES = ("affixes", "rewrites")
TABLE_FILES = [
    f"{name}.tsv"
    for name in (*PACK_TABLES, *RULE_TABLES, *PLAIN_FORM_TABLES, "spellings", "comparisons", "removed")
]
ONE_WORD_TABLES = ("slang", "stopwords", "protected", "news_accounts", "ratings", "words")


def is_code(code: str) -> bool:
    return bool(CODE.fullmatch(code)) and code != AUTO


def settings_faults(folder: Path) -> list[Fault]:
    file = folder / "pack.yaml"
    try:
        data = upgraded(read_mapping(file))
    except TweetsentError as error:
        message = str(error).removeprefix(str(file))
        line = re.search(r"(?:^:|, line )(\d+)", message)
        return [Fault(file, int(line[1]) if line else 1, re.sub(r"^(:\d+:)? ", "", message))]
    text = file.read_text(encoding="utf-8", errors="replace").split("\n")
    problems = list(_shape_problems(data)) or list(_value_problems(PackSettings(**data), folder))
    faults = [Fault(file, _line_of(path, text), message) for path, message in problems]
    if not is_code(folder.name):
        faults.append(Fault(file, 1, f"the folder's name, '{folder.name}', is the pack's code: {CODE_RULE}"))
    return faults


def _shape_problems(data: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in data.items():
        try:
            build_fields(PackSettings, {key: value}, "")
        except TweetsentError as error:
            yield key, str(error)


def _value_problems(settings: PackSettings, folder: Path) -> Iterator[tuple[str, str]]:
    known = dict.fromkeys(WORDFREQ_KEYS, (sorted(wordfreq_codes()), "wordfreq has no language '{}'"))
    known["mixes_in"] = registry().names("language"), "no pack '{}' is installed"
    known["borrows"] = registry().names("lexicon"), "no lexicon '{}' is installed"
    named = vars(settings) | {"wordfreq": [settings.wordfreq] if settings.wordfreq else []}
    for key, (valid, message) in known.items():
        for name in named[key]:
            if (key, name) == ("mixes_in", folder.name):
                yield key, "a pack can't mix itself in"
            elif name not in valid:
                yield key, f"{message.format(name)}. {choices(name, valid)}"
    for label, spellings in settings.labels.items():
        if label not in LABELS:
            yield f"labels.{label}", f"'{label}' is not a class. {choices(label, LABELS)}"
        elif not (isinstance(spellings, list) and all(type(s) in (str, int) for s in spellings)):
            yield f"labels.{label}", f"'{label}' must be a list of words, not {spellings!r}"
    try:
        lineage(folder.name, folder)
    except InputError as error:
        yield "extends", str(error).removeprefix(f"{folder / 'pack.yaml'}: ")
        return
    try:
        pack_recipe(folder)
    except TweetsentError as error:
        yield f"recipe.{str(error).partition(':')[0]}", f"recipe: {error}"


def _line_of(path: str, text: list[str]) -> int:
    """The line of a dotted key, or of as much of it as can be found."""
    found = 0
    for depth, key in enumerate(path.split(".")):
        written = re.compile((r"(?:^|[\s{,])" if depth else "^") + re.escape(key) + r"\s*:")
        found = next((i for i in range(found, len(text)) if written.search(text[i])), found)
    return found + 1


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

    def clash(self, table: str, term: str, role: str, other: str, effect: str = "") -> Fault:
        """A term that the `other` table lists too."""
        return self.fault(table, term, f"'{term}' is also {role} ({self.place(other, term)}){effect}")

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
            yield listing.clash(table, term, ROLES[other], other)
    borrowed = borrowed_scores(tables)
    for word in tables.stopwords:
        if word in tables.lexicon and tables.lexicon[word][0]:
            yield listing.clash("stopwords", word, "a sentiment word", "lexicon")
        elif word not in tables.lexicon and borrowed.get(word):
            yield listing.fault("stopwords", word, f"'{word}' is also a sentiment word (a borrowed lexicon)")
    for word in tables.protected.keys() & tables.slang.keys():
        yield listing.clash("protected", word, "a slang form", "slang", ", which then never applies")


def _slang_faults(listing: Listing) -> Iterator[Fault]:
    slang = listing.tables.slang
    for form, normal in slang.items():
        # A form that maps to itself is being kept from the other normalizers.
        onward = [word for word in normal.split() if word != form and slang.get(word, word) != word]
        if cycle := onward and _cycle(form, slang):
            yield listing.fault("slang", form, f"slang cycle: {' → '.join(cycle)}")
        elif onward:
            word = onward[0]
            place = listing.place("slang", word)
            chain = f"'{form}' gives '{word}', which {place} rewrites to '{slang[word]}'"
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
        # A child's `#term` is listed without its mark, as a user's is.
        terms = [term for term in getattr(listing.tables, table) if term in lexicon.index]
        batch = analyzer(terms)
        for post, term in enumerate(terms):
            entries = batch.entries[batch.starts[post] : batch.ends[post]].tolist()
            if lexicon.index[term] in entries or _means_the_same(lexicon, table, term, entries):
                continue
            read = " ".join(word.text for word in batch.words(post))
            lacks = f"is not {ROLES[table]}" if table in ROLES else "has no such score"
            cause = f"'{term}' is read as"
            if term in slang:
                cause = f"{listing.place('slang', term)} rewrites '{term}' to"
            advice = "list that form instead"
            if table == "negators" and term.startswith("-"):
                advice = f"a suffix that negates goes in affixes.tsv, as '{term}<TAB>-<TAB>{NEGATES}'"
            fault = listing.fault(table, term, f"{cause} '{read}', which {lacks}; {advice}")
            if fault[:2] not in reported:
                yield fault


def _uncut_text(listing: Listing, analyzer: Analyzer) -> Iterator[Fault]:
    """In a script without spaces, a term that matches alone must also be found in running text."""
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


def pack_faults(folder: Path) -> list[Fault]:
    """In order of file and line. Checks that need a readable pack wait until it is one."""
    unreadable = [*settings_faults(folder), *_encoding_faults(folder)]
    faults = [*unreadable, *_misnamed_files(folder), *_model_faults(folder)]
    if not unreadable:
        bad_rows: list[Fault] = []
        tables = read_pack(folder, bad_rows.append)
        list(read_spellings(folder, faults.append))
        read_table(folder / REMOVED_FILE, REMOVED, bad_rows.append)
        for name, columns in (PLAIN_FORM_TABLES | {"comparisons": COMPARISONS}).items():
            read_table(folder / f"{name}.tsv", columns, faults.append)
        listing = Listing(folder, tables)
        faults += [*bad_rows, *_row_faults(folder), *conflicts(listing)]
        if not bad_rows:
            analyzer = pack_analyzer(folder)
            faults += _parent_faults(folder, listing)
            faults += unreachable_terms(listing, analyzer, {fault[:2] for fault in faults})
            faults += people_faults(folder, analyzer)
    if folder.name == ANY_LANGUAGE:
        faults += _common_faults()
    return sorted(faults)


def _parent_faults(folder: Path, listing: Listing) -> Iterator[Fault]:
    *above, _ = lineage(folder.name, folder)
    parent = Language.installed(above[-1] if above else ANY_LANGUAGE)
    rules = {rule[0] for rule in (*parent.tables.affixes, *parent.tables.rewrites)}
    known = rules.union(
        parent.tables.emoji, *map(parent.table, PACK_TABLES), *installed_comparisons(*above[-1:]).values()
    )
    for line, (written, *_) in rows(folder / REMOVED_FILE):
        if (term := parent.writing.term(written)) not in known and parent.lexicon.base(term) == term:
            yield Fault(folder / REMOVED_FILE, line, f"no pack that this one extends lists '{written}'")
    inherited = (
        load_tables(folder, folder.name).slang.keys() - listing.tables.slang.keys() if above else set()
    )
    for form, normal in listing.tables.slang.items():
        for word in inherited.intersection(normal.split()):
            chain = f"'{form}' gives '{word}', which '{parent.code}' rewrites to '{parent.slang[word]}'"
            yield listing.fault("slang", form, f"slang chain: {chain}; give the final form here")


def table_sizes(folder: Path) -> dict[str, int]:
    return {Path(name).stem: sum(1 for _ in rows(folder / name)) for name in TABLE_FILES}


def _misnamed_files(folder: Path) -> Iterator[Fault]:
    for file in folder.iterdir():
        if file.name in TABLE_FILES or file.name.startswith("."):
            continue
        is_table_like = file.suffix.lower() in ("", ".csv", ".txt", ".tab") and file.is_file()
        near = get_close_matches(f"{file.name.partition('.')[0].lower()}.tsv", TABLE_FILES, cutoff=0.85)
        if file.suffix.lower() == ".tsv" or (is_table_like and near):
            hint = choices(file.name, TABLE_FILES)
            yield Fault(file, 1, f"no table has this name, so it is not read. {hint}")


def _model_faults(folder: Path) -> Iterator[Fault]:
    if (file := folder / SHIPPED_MODEL).exists():
        try:
            if (lang := read_model(file).lang) != folder.name:
                yield Fault(file, 1, f"the model is for '{lang}', not '{folder.name}'")
        except TweetsentError as error:
            yield Fault(file, 1, str(error).removeprefix(f"{file} "))


def _encoding_faults(folder: Path) -> Iterator[Fault]:
    for file in filter(Path.exists, (folder / name for name in TABLE_FILES)):
        try:
            file.read_bytes().decode("utf-8")
        except OSError as error:
            raise InputError(f"Can't read {file}: {error.strerror}.") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            yield Fault(file, line, "not UTF-8; save it as UTF-8 text")


def _row_faults(folder: Path) -> Iterator[Fault]:
    for name in RULE_TABLES:
        file = folder / f"{name}.tsv"
        yield from _duplicates(file, [(line, " → ".join(cells)) for line, cells in rows(file)])
    for name in PACK_TABLES | PLAIN_FORM_TABLES:
        file = folder / f"{name}.tsv"
        terms = [(line, cells[0].lower()) for line, cells in rows(file)]
        yield from _duplicates(file, terms)
        for line, term in terms:
            if name in ONE_WORD_TABLES and len(term.split()) > 1:
                yield Fault(file, line, f"'{term}' must be one word; columns are separated by tabs")
            elif term != " ".join(term.split()):
                yield Fault(file, line, f"'{term}' must have one plain space between its words")
            elif name == "news_accounts" and term.startswith("@"):
                yield Fault(file, line, f"write '{term}' without the @")


def _duplicates(file: Path, keys: list[tuple[int, str]]) -> Iterator[Fault]:
    first: dict[str, int] = {}
    for line, key in keys:
        if first.setdefault(key, line) != line:
            yield Fault(file, line, f"duplicate: '{key}' is already on line {first[key]}")


def _common_faults() -> list[Fault]:
    """The tables that all packs share. They are checked with the pack that has none of its own."""
    faults: list[Fault] = []
    for name, columns in COMMON_TABLES.items():
        file = RESOURCES / "common" / f"{name}.tsv"
        read_table(file, columns, faults.append, term=str)
        faults += _duplicates(file, [(line, cells[0]) for line, cells in rows(file)])
    return faults
