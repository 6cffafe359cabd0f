"""Writes a new language pack, checks one, and mines a pool for entries that one lacks."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from tweetsent_core.authoring import scaffold
from tweetsent_core.authoring.check import pack_faults, table_sizes
from tweetsent_core.authoring.drafting import draft_pack
from tweetsent_core.authoring.opening import find_pack, pack_analyzer
from tweetsent_core.authoring.suggestions import Suggestion, suggestions
from tweetsent_core.authoring.usage import Coverage, Usage, coverage, distinct_posts
from tweetsent_core.errors import OutputError, TweetsentError, UsageError
from tweetsent_core.io.atomic import staged_folder
from tweetsent_core.packs.folder import Fault
from tweetsent_core.progress import log
from tweetsent_core.registry import PACKS_VARIABLE
from tweetsent_core.views import Listed, Passage, Shown, counted

REVIEW = "review.csv"


@dataclass(repr=False)
class PackReport(Shown):
    """Hold what `check_pack` found.

    Attributes:
        folder: The pack's folder.
        faults: Each fault's `file`, `line` and `message`.
        entries: The number of rows in each table. Empty if the faults keep the pack from loading.
        coverage: How much of the given posts the pack knows. None if no posts were given.

    Example:
        >>> tweetsent.check_pack("xx")
        <PackReport: xx: no faults>
    """

    folder: Path
    faults: list[Fault]
    entries: dict[str, int]
    coverage: Coverage | None = None

    def lines(self) -> Iterator[str]:
        """Yield the report as text: the faults, the tables' sizes, the coverage and a verdict."""
        for fault in self.faults:
            is_near = fault.file.is_relative_to(Path.cwd())
            yield str(fault._replace(file=fault.file.relative_to(Path.cwd())) if is_near else fault)
        if sizes := _sizes(self.entries):
            yield f"Entries: {sizes}"
        if covered := self.coverage:
            yield f"Pool: {covered.posts:,} distinct posts, {covered.words:,} words"
            yield f"  {covered.known_words:5.1f}% of words are known"
            yield f"  {covered.posts_with_sentiment_word:5.1f}% of posts have a sentiment word"
            yield f"  {covered.posts_with_any_evidence:5.1f}% have a sentiment word, an emoji or an emoticon"
            if unknown := [f"{word} ({uses:,})" for word, uses in covered.commonest_unknown.items()]:
                yield f"  Commonest unknown: {', '.join(unknown)}"
            yield from covered.shortfalls
        yield self._headline()

    def _headline(self) -> str:
        faults = counted(len(self.faults), "fault") if self.faults else "no faults"
        is_short = self.coverage and self.coverage.shortfalls
        verdict = "; it covers too little of these posts to be of use" if is_short else ""
        return f"{self.folder.name}: {faults}{verdict}"

    def _details(self) -> list[Passage]:
        return [Passage("\n".join(list(self.lines())[:-1]))]


def check_pack(pack: str | Path, posts: Iterable[object] | None = None) -> PackReport:
    """Find the faults in a language pack, each with its file and line.

    Args:
        pack: An installed pack's code, or a pack's folder.
        posts: Posts in its language, to measure how much of them it covers.

    Example:
        >>> tweetsent.check_pack("xx").faults
        []
    """
    folder = find_pack(pack)
    report = PackReport(folder, pack_faults(folder), {})
    try:
        analyzer = pack_analyzer(folder)
        report.entries = table_sizes(folder)
    except TweetsentError:
        if not report.faults:
            raise
        log.warning("The pack can't be loaded. Fix these faults and check again: there may be more.")
        return report
    if posts is not None:
        report.coverage = coverage(Usage(analyzer, posts))
    return report


@dataclass(repr=False)
class NewPack(Shown):
    """Hold what `new_pack` wrote.

    Attributes:
        folder: The new folder.
        tables: The folder in it that holds pack.yaml and the tables.
        next_steps: What to do next, as shell commands and advice.
        entries: The number of rows in each drafted table.

    Example:
        >>> tweetsent.new_pack("it", data_only=True, empty=True)
        <NewPack: it, with 0 drafted rows>
    """

    folder: Path
    tables: Path
    next_steps: list[str]
    entries: dict[str, int]

    def lines(self) -> list[str]:
        """List what was written, and what to do next."""
        drafted = [f"Drafted: {_sizes(self.entries)}"] if self.entries else []
        return [*drafted, f"Wrote {self.folder}. Next:", *(f"  {step}" for step in self.next_steps)]

    def _headline(self) -> str:
        return f"{self.folder}, with {counted(sum(self.entries.values()), 'drafted row')}"

    def _details(self) -> list[Passage]:
        return [Passage("\n".join(self.lines()))]


def new_pack(
    code: str,
    folder: str | Path | None = None,
    *,
    name: str | None = None,
    extends: str | None = None,
    data_only: bool = False,
    posts: Iterable[object] | None = None,
    empty: bool = False,
) -> NewPack:
    """Write a new language pack, with drafted tables. Nothing is ever overwritten.

    Args:
        code: The language's ISO 639 code.
        folder: The folder to create. By default tweetsent-CODE, or CODE with `data_only`.
        name: The language's name.
        extends: An installed pack to build on. Only what it lacks is drafted, and only from `posts`.
        data_only: Whether to write only the folder of tables, and no installable package.
        posts: Unlabelled posts to draft from and to train a model on.
        empty: Whether to leave the tables empty, and train no model.

    Example:
        >>> tweetsent.new_pack("it", name="Italian", empty=True).folder.name
        'tweetsent-it'
    """
    scaffold.check_names(code, name, extends)
    empty = empty or bool(extends and posts is None)
    root = Path(folder or (code if data_only else f"tweetsent-{code}"))
    if data_only and root.name != code:
        raise UsageError(f"A data folder's name is its pack's code. Use --output {root / code}.")
    if root.exists() or root.is_symlink():
        raise OutputError(f"{root} already exists, and is left as it is. Name a new folder with --output.")
    pool = None if posts is None else distinct_posts(posts)
    stop_words = [] if empty or extends else scaffold.spacy_stop_words(scaffold.language_of(code))
    elision = scaffold.shows_elision(stop_words)
    # Drafting reads the pack, whose folder must be named by its code. The staging folder isn't.
    with staged_folder(root) as staging, TemporaryDirectory(prefix="tweetsent-") as temporary:
        work = Path(temporary, code)
        tables = scaffold.write_skeleton(work, code, name, data_only, pool, elision, extends)
        if not empty:
            draft_pack(work / tables, work / REVIEW, stop_words, pool)
        copytree(work, staging, dirs_exist_ok=True)

    place = shlex.quote(str(root.resolve()))
    steps = [
        f"export {PACKS_VARIABLE}={place}" if data_only else f"pip install -e {place}",
        f"fill in the tables in {root / tables}"
        if empty
        else f"correct the tables in {root / tables}; {root / REVIEW} has the evidence for each entry",
        f"tweetsent pack check {code} --posts FILE",
    ]
    return NewPack(root, root / tables, steps, {} if empty else table_sizes(root / tables))


def suggest_entries(
    posts: Iterable[object], pack: str | Path, *, top: int = 50, min_count: int = 3
) -> list[Suggestion]:
    """List for review the likely sentiment words, slang and names that a pack lacks, best first.

    Args:
        posts: Unlabelled posts in the pack's language.
        pack: An installed pack's code, or a pack's folder.
        top: The most suggestions of each kind.
        min_count: Words that are used less often are left out.

    Example:
        >>> all(each.uses >= 3 for each in tweetsent.suggest_entries(posts, "en"))
        True
    """
    if top < 1 or min_count < 1:
        raise UsageError("--top and --min-count must be at least 1.")
    return Listed(suggestions(Usage(pack_analyzer(find_pack(pack)), posts), top, min_count))


def _sizes(entries: dict[str, int]) -> str:
    return ", ".join(f"{table} {count:,}" for table, count in entries.items() if count)
