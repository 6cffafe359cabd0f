"""Writes a new language pack, checks one, trains its model, and mines a pool for entries that one lacks."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from tweetsent_core.annotation.label_column import PeoplesLabels
from tweetsent_core.authoring import scaffold
from tweetsent_core.authoring.check import pack_faults, table_sizes
from tweetsent_core.authoring.drafting import draft_pack
from tweetsent_core.authoring.opening import find_pack, pack_analyzer, pack_recipe
from tweetsent_core.authoring.probe import PROBES
from tweetsent_core.authoring.suggestions import Suggestion, suggestions
from tweetsent_core.authoring.usage import Coverage, Usage, coverage, distinct_posts
from tweetsent_core.errors import InputError, OutputError, TweetsentError, UsageError
from tweetsent_core.inputs import Llm
from tweetsent_core.io.atomic import keep_copy, staged_folder
from tweetsent_core.io.options import DEFAULT_OPTIONS
from tweetsent_core.labels import LABELS, UNLABELLED
from tweetsent_core.learning.bootstrapping import bootstrap_texts
from tweetsent_core.learning.pool import FEWEST_POSTS
from tweetsent_core.llm.asking import large_model
from tweetsent_core.model.metrics import Interval, Resampler, outcomes, score
from tweetsent_core.model.model import Model, TrainedModel, read_model
from tweetsent_core.packs.folder import RESOURCES, SHIPPED_MODEL, Fault, lineage
from tweetsent_core.progress import log
from tweetsent_core.reading import read_all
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
        drafted = [f"Drafted: {_sizes(self.entries) or 'nothing, as no word was found'}"] * bool(self.entries)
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
    llm: Llm = None,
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
        llm: A `LargeModel` to write the small tables and review the lexicon. It is sent words, never a post.

    Example:
        >>> tweetsent.new_pack("it", name="Italian", empty=True).folder.name
        'tweetsent-it'
    """
    scaffold.check_names(code, name, extends)
    empty = empty or bool(extends and posts is None)
    if empty and llm is not None:
        raise UsageError("--llm has no draft to review with --empty, or with --extends and no --pool.")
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
            draft_pack(work / tables, work / REVIEW, stop_words, pool, llm and large_model(llm))
        copytree(work, staging, dirs_exist_ok=True)
    # The draft is in its place by now, so no failure or interruption of the training can lose it.
    if pool and not (empty or extends):
        try:
            train_pack(root / tables, pool)
        except TweetsentError as error:
            log.warning(
                "No model is trained. %s The draft is kept, and `tweetsent pack train` adds one.", error
            )

    place, sizes = shlex.quote(str(root.resolve())), {} if empty else table_sizes(root / tables)
    steps = [
        f"export {PACKS_VARIABLE}={place}" if data_only else f"pip install -e {place}",
        f"fill in the tables in {root / tables}"
        if not any(sizes.values())
        else f"correct the tables in {root / tables}; {root / REVIEW} has the evidence for each entry",
        f"tweetsent pack check {code} --posts FILE",
        *([] if extends else [f"tweetsent pack train {code} --posts FILE"]),
    ]
    return NewPack(root, root / tables, steps, sizes)


@dataclass(repr=False)
class TrainedPack(Shown):
    """Hold what `train_pack` wrote and measured.

    Attributes:
        model: The pack's new model file.
        kept: Where its old model now is, if it had one.
        macro_f1: The score of the "rules", the "new model" and any "old model" on the labelled posts.
        gain: The new model's score less the old one's, with a 95% interval.

    Example:
        >>> tweetsent.TrainedPack("model.tweetsent")
        <TrainedPack: Wrote model.tweetsent>
    """

    model: Path
    kept: Path | None = None
    macro_f1: dict[str, float] = field(default_factory=dict)
    gain: Interval | None = None

    def lines(self) -> Iterator[str]:
        """Yield the scores, which model is better, and what was written."""
        yield from (f"{score:5.1f} macro-F1: {name}" for name, score in self.macro_f1.items())
        if gain := self.gain:
            better = "The new model" if gain.low > 0 else "The old model" if gain.high < 0 else "Neither"
            yield f"{better} is clearly better: {gain.value:+.1f} (95%: {gain.low:+.1f} to {gain.high:+.1f})."
        if self.kept:
            yield f"To go back: cp {shlex.join([str(self.kept), str(self.model)])}"
        yield self._headline()

    def _headline(self) -> str:
        return f"Wrote {self.model}"

    def _details(self) -> list[Passage]:
        return [Passage("\n".join(self.lines()))]


def train_pack(
    pack: str | Path,
    posts: Iterable[object],
    *,
    labelled: Iterable[str | Path] = (),
    mapping: Mapping[str, str] | None = None,
) -> TrainedPack:
    """Train a pack's model from its tables, as `new_pack` does. Its old model is kept in a subfolder.

    Args:
        pack: An installed pack's code, or a pack's folder.
        posts: Unlabelled posts in its language.
        labelled: Files of labelled posts to compare the models on. Nothing is learned from them.
        mapping: What labels mean where their names don't say, such as {0: "negative", 1: "positive"}.

    Example:
        >>> pack = tweetsent.new_pack("en-mine", data_only=True, empty=True).tables
        >>> _ = (pack / "lexicon.tsv").write_text("love\\t3")
        >>> tweetsent.train_pack(pack, posts).model.name
        'model.tweetsent'
    """
    folder, files = find_pack(pack), list(labelled)
    for code, owner in lineage(folder.name, folder).items():
        # Such a model has learned from far more than one pool.
        if owner.resolve().parent == RESOURCES.resolve():
            which = f"'{code}'" if code == folder.name else f"'{folder.name}' extends '{code}', which"
            raise UsageError(f"{which} ships with tweetsent. Use bootstrap to adapt its model to a pool.")
    result, models = TrainedPack(folder / SHIPPED_MODEL), {"rules": Model(pack_analyzer(folder))}
    if files:
        test, column = read_all(files, DEFAULT_OPTIONS), PeoplesLabels(files, mapping, LABELS)
        gold = column.read(test)
        column.finish()
        if not (rows := [n for n, text in enumerate(test.texts) if text.strip() and gold[n] != UNLABELLED]):
            raise InputError("--labelled has no post with a label.")
        texts, gold = [test.texts[row] for row in rows], gold[rows]
        models |= {"old model": read_model(result.model)} if result.model.exists() else {}
    models["new model"] = new = pack_model(folder, distinct_posts(posts))
    result.kept = keep_copy(result.model) if result.model.exists() else None
    new.save(result.model)
    if files:
        found = {name: outcomes(gold, model.predict(texts).probabilities) for name, model in models.items()}
        result.macro_f1 = {name: score("macro_f1", each) for name, each in found.items()}
        if result.kept:
            result.gain = Resampler().difference(
                "macro_f1", found["new model"][None], found["old model"][None]
            )
    return result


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


def pack_model(folder: Path, posts: list[str]) -> TrainedModel:
    """Learned as in `bootstrap`, but from the tables alone, never from an earlier model."""
    usage, changes = Usage(pack_analyzer(folder), posts), PROBES["training"]
    if len(usage.batch) < FEWEST_POSTS:
        raise InputError(f"A model takes {FEWEST_POSTS} different posts, and thousands work better.")
    if not usage.language.tables.lexicon:
        raise InputError("A model needs the pack's lexicon, which is empty.")
    if usage.capitalises_nouns:
        changes = changes | {"normalize.people": {"unlisted_below": 0}}
    recipe = pack_recipe(folder, "default", changes)
    recipe.lang, recipe.analyzer = folder.name, pack_analyzer(folder, recipe)
    try:
        return bootstrap_texts(recipe, list(map(usage.without_private_words, usage.batch.texts))).model
    except InputError as error:
        # The advice that follows the cause is about options which only `bootstrap` has.
        cause = str(error).partition(". ")[0].removesuffix(".")
        raise InputError(f"{cause}. Give more posts, with negative, neutral and positive ones.") from None
