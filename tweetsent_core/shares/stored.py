"""The answers that `predict` or `monitor` left in the files, and whether they can be counted as they are."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import compress
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.annotation.label_column import own_column, spellings_of
from tweetsent_core.arrays import Floats, Ints, draw
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import as_text, filled_text, string_array, string_scalar, to_arrow
from tweetsent_core.labels import LABELS, UNLABELLED, LabelParser, LabelSet, one_hot
from tweetsent_core.language import ANY_LANGUAGE, AUTO
from tweetsent_core.model.results import BY_LLM, BY_PERSON, DECIMALS, WITH_LABELS, Predictions
from tweetsent_core.model_choice import OWN_MODEL
from tweetsent_core.packs.folder import SHIPPED
from tweetsent_core.predictor import Predictor
from tweetsent_core.registry import registry
from tweetsent_core.shares.auditing import Audit
from tweetsent_core.shares.groups import has_values, rows_of_files
from tweetsent_core.shares.population import ENTITY, LANGUAGE, NAMES_TARGET, PREDICTION, TOPIC_ID, Population
from tweetsent_core.text.copies import files_of
from tweetsent_core.text.mentions import Target

# One part of the monitor's cell, such as "Norvale: positive, topic 3".
FURTHER_ENTITY = re.compile(rf"(.+?): (?:({'|'.join(LABELS)})|no answer)(?:, topic (\d+))?(?:; |$)")
TOPIC_FIELDS = TOPIC_ID, "topic_key", "topic_name", "topic_priority"
POSTS_TRIED, FEWEST_ALIKE = 200, 3
NAME_A_MODEL = "To predict all posts anew, name a model: the one that gave the answers, or --model shipped."
NOT_ASKED = "a run with no large model"
ASK_ALIKE = "Run predict with the same models on all the posts, or predict anew with --model shipped."


class StoredAnswers:
    """A file doesn't name its model. The shipped one is recognised by giving the same probabilities again."""

    def __init__(self, population: Population) -> None:
        self._population, self._table = population, population.posts.table
        names = self._table.column_names
        between = names[names.index(PREDICTION) : names.index(LANGUAGE)]
        classes = [name.removeprefix("p_") for name in between if name.startswith("p_")]
        self.label_set = LabelSet.of(classes, _are_several(self._table, classes))
        self._predictor_for = cache(Predictor)

    def __call__(self, rows: Ints) -> Predictions:
        """Where a person has changed a label since, the new one counts."""
        table, label_set = self._table.take(to_arrow(rows)), self.label_set
        parser = LabelParser(label_set, spellings_of(label_set), source=f"The column '{PREDICTION}'")
        classes = parser.read_all(filled_text(table[PREDICTION]).to_pylist())
        probabilities = np.column_stack([_numbers(table[f"p_{label}"]) for label in label_set])
        is_lost = np.isnan(probabilities).any(axis=1) | (label_set.most_likely(probabilities) != classes)
        probabilities[is_lost] = one_hot(classes[is_lost], label_set)
        probabilities[classes == UNLABELLED] = np.nan
        by = (
            np.array(self._population.answered_by, object)[rows]
            if any(self._population.answered_by)
            else None
        )
        return Predictions(probabilities, filled_text(table[LANGUAGE]).to_pylist(), label_set, answered_by=by)

    def sources(self) -> set[str]:
        """The models that `answered_by` names. A label that was typed in since has no probabilities."""
        by_model = ~np.isnan(_numbers(self._table[f"p_{next(iter(self.label_set))}"]))
        found = {name or NOT_ASKED for name in compress(self._population.answered_by, by_model)} - {BY_PERSON}
        # The monitor itself answers a post that has several entities.
        is_mixed = self._population.entities and not are_alike(found)
        return found - {SHIPPED} if is_mixed else found

    def are_as_asked(self, lang: str) -> bool:
        """False if `--lang` or a target asks for other answers, which the same model must then give."""
        population = self._population
        languages = set(pc.unique(filled_text(self._table[LANGUAGE])).to_pylist()) - {"", lang}
        if any(population.answered_by):
            # Only `predict` can give these answers again. The large model also reads languages with no pack.
            is_toward_own = population.has_targets and population.target is None
            if (is_toward_own or not population.is_target_given) and (
                lang == AUTO or languages <= {ANY_LANGUAGE}
            ):
                return True
        if not population.is_target_given and (lang == AUTO or not languages):
            return True
        if population.hides_target or not all(self._is_shipped.values()):
            option = "a target" if population.is_target_given else "--lang"
            raise UsageError(
                f"With {option}, the answers in the column '{PREDICTION}' can't be counted, and the file "
                f"doesn't say how they were made. To count them, leave that out. {NAME_A_MODEL}"
            )
        return False

    def check(self, audit: Audit | None) -> list[str]:
        """Refuses answers that are not alike, or that may come from the audit's labels. Gives cautions."""
        population, files = self._population, rows_of_files(self._population.posts)
        kinds = {self._kind(rows): file for file, rows in files.items()}
        if len(kinds) > 1:
            (kind, file), (other_kind, other_file), *_ = sorted(kinds.items(), reverse=True)
            raise InputError(
                f"{file} holds {kind}, but {other_file} holds {other_kind}, and the two would not be alike. "
                f"{ASK_ALIKE if any(population.answered_by) else NAME_A_MODEL}"
            )
        if sources := set(population.answered_by) - {""}:
            if not are_alike(found := self.sources()):
                raise InputError(
                    f"Answers from {' and '.join(sorted(found))} would not be alike. {ASK_ALIKE}"
                )
            if audit and audit.is_own_sample and any(map(_may_know_labels, sources)):
                raise InputError(
                    f"A person's labels or your own model gave some answers, and may have come from "
                    f"{audit.name}, which --draw didn't draw. Draw an audit from this file."
                )
            return []
        if audit and audit.is_own_sample and not all(self._is_shipped.values()):
            raise InputError(
                f"The answers are not the shipped model's, and their model may have learned from "
                f"{audit.name}, which --draw didn't draw. {NAME_A_MODEL}"
            )
        if len(files) == 1 or (all(self._is_shipped.values()) and not population.hides_target):
            return []
        if any(self._is_shipped.values()) and not population.hides_target:
            own, *_, shipped = sorted(self._is_shipped, key=self._is_shipped.__getitem__)
            raise InputError(
                f"The shipped model gave the answers in {shipped}, but another gave those in {own}, and the "
                f"two would not be alike. {NAME_A_MODEL}"
            )
        return [
            "The files don't say which model and target gave their answers. They must be the same in all."
        ]

    def _kind(self, rows: range) -> str:
        if not has_values(self._table[LANGUAGE], rows):
            return "no answers"
        sources = sorted(set(self._population.answered_by[rows.start : rows.stop]) - {"", BY_PERSON})
        return self._subject(rows) + f" from {' and '.join(sources)}" * bool(sources)

    def _subject(self, rows: range) -> str:
        if self._population.hides_target and has_values(self._table[NAMES_TARGET], rows):
            return "answers toward a target"
        is_toward_entities = any(self._population.entities[rows.start : rows.stop])
        return "answers toward the monitor's entities" if is_toward_entities else "answers for whole posts"

    @cached_property
    def _is_shipped(self) -> dict[str, bool]:
        """For each file that has an answer."""
        is_answered = np.array(list(map(bool, filled_text(self._table[PREDICTION]).to_pylist())), bool)
        files = rows_of_files(self._population.posts).items()
        answered = {file: rows.start + is_answered[rows].nonzero()[0] for file, rows in files}
        return {file: self._shipped_gave(rows) for file, rows in answered.items() if len(rows)}

    def _shipped_gave(self, rows: Ints) -> bool:
        """A few equal answers are enough, since aliases and own words, which are not known, change others."""
        population, rows = self._population, rows[draw(len(rows), POSTS_TRIED, 0)]
        stored = self(rows)
        lang = mode(stored.languages)
        if (
            any(population.answered_by)
            or not self.label_set.is_sentiment
            or lang not in registry().names("language")
        ):
            return False
        texts = [population.posts.texts[row] for row in rows.tolist()]
        # Two models that are both sure of a post give it the same probabilities.
        is_telling = stored.probabilities.max(axis=1) < 0.999
        for names in (None, population.entities, population.targets):
            targets = [Target.of(population.target or names[row]) for row in rows.tolist()] if names else None
            again = self._predictor_for(lang).predict(texts, targets).probabilities
            is_equal = np.abs(again - stored.probabilities).max(axis=1) < 10**-DECIMALS
            if (is_equal & is_telling).sum() >= np.clip(is_telling.sum(), 1, FEWEST_ALIKE):
                return True
        return False


def with_further_entities(population: Population) -> Population:
    """The monitor's posts.csv with a row for each entity that a post counts for, as in the monitor."""
    if population.is_target_given or not any(population.entities):
        return population
    posts, files = population.posts, files_of(population.posts)
    further = [FURTHER_ENTITY.findall(cell) for cell in population.other_entities or [""] * len(posts)]
    source = np.repeat(np.arange(len(posts)), [1 + len(each) for each in further])
    added = (np.diff(source, prepend=-1) == 0).nonzero()[0].tolist()
    entities, labels, topics = ([found[part] for each in further for found in each] for part in range(3))
    table = posts.table.take(to_arrow(source))

    def put(name: str, values: Iterable[str], rows: Sequence[int] = added) -> None:
        nonlocal table
        cells = np.array(as_text(table[name]).to_pylist(), object)
        cells[rows] = list(values)
        table = table.set_column(table.column_names.index(name), name, string_array(cells.tolist()))

    put(ENTITY, entities)
    put(PREDICTION, labels)
    for name in {roles.columns["entity"] for _, roles in posts.runs if "entity" in roles.columns}:
        # The input's column may spell an entity by an alias, and is empty where the monitor found the name.
        typed, found = own_column(posts, name), filled_text(table[ENTITY]).to_pylist()
        spelt = {entity: cell for entity, cell in zip(population.entities, typed, strict=True) if cell}
        rows = [*added, *source.searchsorted([row for row, cell in enumerate(typed) if not cell]).tolist()]
        put(name, (spelt.get(found[row], found[row]) for row in rows), rows)
    topic_ids = own_column(posts, TOPIC_ID)
    topics_of_files = [(files[source[row]], topic) for row, topic in zip(added, topics, strict=True)]
    for name in set(TOPIC_FIELDS).intersection(table.column_names) if topic_ids else ():
        of_topic = dict(zip(zip(files, topic_ids, strict=True), own_column(posts, name), strict=True))
        # Of a topic that is no post's first, the file has only the number.
        put(name, (of_topic.get(topic, topic[1]) for topic in topics_of_files))
    sizes = np.diff(source.searchsorted(np.cumsum([0, *(size for size, _ in posts.runs)]))).tolist()
    runs = [(size, roles) for size, (_, roles) in zip(sizes, posts.runs, strict=True)]
    texts = population.texts.take(to_arrow(source))
    return Population(replace(posts, table=table, text_array=texts, runs=runs), population.timezone)


def are_alike(sources: set[str]) -> bool:
    """Whether one run could have given them all: it has one local model, and may have one large one."""
    large = sum(name.startswith(BY_LLM) for name in sources)
    return len(sources) <= 1 or (large == 1 and len(sources) == 2 and NOT_ASKED not in sources)


def _may_know_labels(source: str) -> bool:
    return source in (BY_PERSON, OWN_MODEL) or source.endswith(WITH_LABELS)


def _are_several(table: pa.Table, classes: list[str]) -> bool:
    """Whether a post may have several classes. If not, its probabilities add up to 1, but for rounding."""
    if tuple(classes) in (LABELS, ()):
        return False
    return bool((np.abs(sum(_numbers(table[f"p_{name}"]) for name in classes) - 1) > 0.25).any())


def _numbers(column: pa.ChunkedArray) -> Floats:
    """NaN where there is none. A spreadsheet may have saved them with decimal commas."""
    cells = pc.replace_substring(pc.utf8_trim_whitespace(filled_text(column)), ",", ".")
    is_number = pc.match_substring_regex(cells, r"^\d+(\.\d+)?([eE]-\d+)?$")
    numbers = pc.if_else(is_number, cells, string_scalar("nan")).cast(pa.float64())
    return np.asarray(np.from_dlpack(pa.chunked_array(numbers).combine_chunks()), float)
