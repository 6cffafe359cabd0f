"""Asks for labels in a results folder's sheets, and takes into its store whatever comes back."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tweetsent_core.annotation.journal import KEY, Entry, LabelStore, key_of
from tweetsent_core.annotation.sheets import TEXT, RowHashes, Sheet, answers, questions
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.atomic import KEPT, output_errors
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.results import Record, rewritten
from tweetsent_core.io.writers import write_table
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.labels import BETWEEN, NONE, LabelSet
from tweetsent_core.progress import log
from tweetsent_core.reading import read_all
from tweetsent_core.recipe.steps import as_yaml, with_absolute_files

COMMAND = "bootstrap"
CORPUS, TO_LABEL, RECIPE = "corpus.csv", "to_label.csv", "recipe.yaml"
MODEL, REPORT, OWN_WORDS = "model.tweetsent", "report.html", "own-words.csv"
POOL = ".tweetsent-pool.yaml"
LABELLED, LABELLED_BESIDE_THEIRS = "labelled.csv", "labelled-2.csv"
# What the sheets said when they were written.
ASKED, GUESSES = ".tweetsent-asked.json", ".tweetsent-guesses.npy"


def labelled_name(folder: Path) -> str:
    """The name of the sheet that shows the store. A user's own labelled.csv is left alone."""
    with output_errors(folder):
        file, ours = folder / LABELLED, Record.read(folder, COMMAND).files
        is_theirs = LABELLED not in ours and file.exists() and not _has_keys(file)
    return LABELLED_BESIDE_THEIRS if is_theirs or LABELLED_BESIDE_THEIRS in ours else LABELLED


@dataclass(frozen=True)
class PoolSource:
    """The files that the folder's posts came from and how they were read, so that a run can be repeated."""

    files: Sequence[str] = ()
    """Empty if the posts came from a pipe or from memory."""
    options: ReadOptions = DEFAULT_OPTIONS
    mapping: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls, paths: Sequence[str | Path], options: ReadOptions, mapping: Mapping[str, str] | None
    ) -> "PoolSource":
        is_lasting = all(str(path) != "-" and Path(path).is_file() for path in paths)
        files = [str(Path(path).resolve()) for path in paths] if is_lasting else []
        return cls(files, options, mapping or {})

    @classmethod
    def read(cls, folder: Path) -> "PoolSource":
        again = "Run tweetsent bootstrap on the pool's files, into this folder. Your labels will count."
        data = with_absolute_files(read_mapping(folder / POOL), folder) if (folder / POOL).exists() else {}
        if not data.get("files"):
            raise InputError(f"{folder} doesn't say which files its posts came from. {again}")
        if gone := [file for file in data["files"] if not Path(file).is_file()]:
            raise InputError(f"The pool is no longer at {gone[0]}. {again}")
        rejects = Path(data["rejects_file"]) if "rejects_file" in data else None
        return cls(data["files"], ReadOptions(**data["options"], rejects=rejects), data["labels"])

    @staticmethod
    def mapping_in(folder: Path) -> Mapping[str, str]:
        """What `--labels` said, which holds for the folder's sheets too."""
        return dict(read_mapping(folder / POOL).get("labels", {})) if (folder / POOL).exists() else {}

    def write(self, staging: Path, folder: Path) -> None:
        """Files are named as the folder's recipe names them."""
        options = {name: value for name, value in asdict(self.options).items() if value is not None}
        data = {"files": list(self.files), "options": options, "labels": dict(self.mapping)}
        if rejects := options.pop("rejects", None):
            data["rejects_file"] = str(Path(rejects).resolve())
        (staging / POOL).write_text(as_yaml(data, folder), encoding="utf-8")


NO_FILES = PoolSource()


class AuditPost(NamedTuple):
    row: int
    """Its place in the pool, from 0 and through all the files."""
    text: str
    is_taught: bool
    """The model learned from a person's label for it or for a copy, so it can't test that model."""


def held_out(audited: Mapping[str, Entry], drawn: Iterable[AuditPost]) -> list[Entry]:
    """The audit's labels, less those of posts with a copy that taught the model."""
    taught = {post.text for post in drawn if post.is_taught}
    return [entry for entry in audited.values() if entry.text not in taught]


class Asked(NamedTuple):
    """What the last run asked a person to label."""

    posts: list[str]
    audit: list[AuditPost]
    corpus_columns: list[str]

    @classmethod
    def read(cls, folder: Path) -> "Asked":
        written = json.loads((folder / ASKED).read_bytes()) if _is_intact(folder, ASKED) else {}
        audit = [AuditPost(*post) for post in written.get("audit", [])]
        return cls(written.get("posts", []), audit, written.get("corpus_columns", []))


class ReturnedLabels:
    """For use while the results folder is locked. The desk uses the sheet of labels without a lock."""

    def __init__(
        self,
        folder: Path,
        lang: str,
        label_set: LabelSet,
        mapping: Mapping[str, str] | None = None,
        text_column: str | None = None,
    ) -> None:
        self.folder, self.store = folder, LabelStore(folder)
        self._mapping, self._text_column = mapping, text_column
        self._lang, self._label_set = lang, label_set
        self._record = Record.read(folder, COMMAND)
        self.asked, _, self._corpus_columns = Asked.read(folder)
        self._taken: set[str] = set()
        self.labelled = labelled_name(folder)

    def take_in(self) -> dict[str, Entry]:
        """Every post that has a label or a mark, by key."""
        if self.labelled != LABELLED and self.labelled not in self._record.files:
            log.warning(
                "%s is your own file, and is left alone. It counts only as an input.", self.folder / LABELLED
            )
        for name in (self.labelled, CORPUS, TO_LABEL):
            self.take_in_sheet(name)
        labelled = self.store.answered()
        recipe, lang = self.folder / RECIPE, self._lang
        before = read_mapping(recipe) if labelled and recipe.is_file() else {}
        if (earlier := before.get("lang", lang)) != lang:
            raise UsageError(
                f"{self.folder} holds your labels for '{earlier}' posts. Choose another folder for '{lang}'."
            )
        given = {entry.label for entry in labelled.values() if entry.label}
        if self._label_set.several:
            given = {name for label in given - {NONE} for name in label.split(BETWEEN)}
        if others := given - set(self._label_set):
            raise UsageError(
                f"{self.folder} holds your labels for other classes: {', '.join(sorted(others))}. "
                f"In {self.labelled}, replace each with its new name, or empty its cells"
                + (f"; a post with no class is '{NONE}'. " if self._label_set.several else ". ")
                + "Or choose another folder."
            )
        known = LabelSet.of([str(name) for name in before.get("classes") or self._label_set])
        if given and (added := [name for name in self._label_set if name not in {*known, *given}]):
            log.warning(
                f"Your {len(labelled):,} labels are older than these classes: {', '.join(added)}. They stay "
                f"final, and teach against them. Look again in {self.folder / self.labelled}, above all at "
                "the posts that fitted no class."
            )
        return labelled

    def write(self, staging: Path, asked: Asked, hashes: Iterable[RowHashes]) -> None:
        """First takes in what was saved during the run, which counts from the next one."""
        before = len(self.store.history())
        for name in (self.labelled, CORPUS, TO_LABEL):
            try:
                self.take_in_sheet(name)
            except (InputError, UsageError) as error:
                log.warning("%s\nCorrect its copy in %s/, and put that back as %s.", error, KEPT, name)
        history = self.store.history()
        if len(history) > before:
            log.warning("Labels were saved during this run. They are safe: run it again to learn from them.")
        if history:
            write_table(staging / self.labelled, answers(history))
        done = self.store.answered()
        asked = asked._replace(posts=[text for text in asked.posts if key_of(text) not in done])
        write_table(staging / TO_LABEL, questions(asked.posts))
        (staging / ASKED).write_text(json.dumps(asked._asdict()), encoding="utf-8")
        np.save(staging / GUESSES, np.concatenate(list(hashes)))

    def take_in_sheet(self, name: str) -> None:
        """Stores what a person has changed in it."""
        # Read twice in a run, a row must not undo a label that was added in between.
        new = [entry for entry in self.typed_in(name) if repr(entry) not in self._taken]
        self.store.add(new)
        self._taken.update(map(repr, new))

    def show(self) -> None:
        """Writes the sheet of labels anew, between runs. Take it in first."""
        with rewritten(self.folder, self.labelled, self._record) as file:
            write_table(file, answers(self.store.history()))

    def typed_in(self, name: str) -> list[Entry]:
        """What a person has typed in one of the folder's sheets. Nothing is stored."""
        file, is_corpus = self.folder / name, name == CORPUS
        can_compare = not is_corpus or (self._corpus_columns and _is_intact(self.folder, GUESSES))
        if not (can_compare and self._record.is_changed(self.folder, name)):
            return []
        posts = read_all([file], ReadOptions(text_column=self._text_column if is_corpus else TEXT))
        sheet = Sheet(file, posts, self._mapping, self._label_set)
        if is_corpus:
            return list(sheet.corrections(np.load(self.folder / GUESSES), self._corpus_columns))
        history = self.store.history()
        # In labelled.csv, a column of notes stays one, even if its cells read like labels.
        is_recorded = bool(self._record.hashes(self.folder, name))
        notes = {column for entry in history for column in entry.notes} if is_recorded else set(sheet.columns)
        return list(sheet.changes(history, self.asked, () if name == TO_LABEL else notes))


def _is_intact(folder: Path, name: str) -> bool:
    return (folder / name).is_file() and not Record.read(folder, COMMAND).is_changed(folder, name)


def _has_keys(file: Path) -> bool:
    """Only tweetsent's own sheet has this column, in whichever encoding it was saved."""
    with file.open("rb") as content:
        return KEY.encode() in content.read(4096).replace(b"\0", b"")
