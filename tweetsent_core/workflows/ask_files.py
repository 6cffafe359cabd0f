"""Predicts for files with a large model's help. Rows wait on disk until the least sure of all are known."""

import pickle
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from tweetsent_core.annotation.label_column import PeoplesLabels, audited_texts, majority, teaching_votes
from tweetsent_core.arrays import Ints
from tweetsent_core.errors import UsageError
from tweetsent_core.in_parts import Part
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.llm.doubts import Answered
from tweetsent_core.model.results import Predictions
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log, stage
from tweetsent_core.reading import read_all


class Spool:
    """A queue in a file that has no name, so nothing else can read it and nothing is left behind."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._starts = file, deque[int]()

    def __len__(self) -> int:
        return len(self._starts)

    def append(self, item: Any) -> None:
        self._starts.append(self._file.seek(0, 2))
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)

    def popleft(self) -> Any:
        self._file.seek(self._starts.popleft())
        return pickle.load(self._file)


class FileAsker:
    """Holds the input's batches for `add_columns`, and notes their labels on the way."""

    def __init__(
        self,
        llm: Any,
        predictor: Predictor,
        paths: Sequence[str | Path],
        options: ReadOptions,
        target: str | None,
        labelled: str | Path | None,
        mapping: Mapping[str, str] | None,
    ) -> None:
        self._opinion, self._file = predictor._second_opinion(llm), TemporaryFile()  # noqa: SIM115
        self._tables, self._parts, self._golds = Spool(self._file), Spool(self._file), deque[Ints]()
        self._column = None
        if labelled is not None:
            own = ReadOptions(label_column=options.label_column, target_column=options.target_column)
            posts = read_all([labelled], own)
            gold = majority(
                teaching_votes(posts, [labelled], mapping, predictor.label_set), predictor.label_set
            )
            targets = posts.column("target") if target is None else target
            self._opinion.learn(Answered(posts.texts, targets, predictor.predict(posts.texts, targets), gold))
        elif options.label_column is not None:
            self._column = PeoplesLabels(paths, mapping, predictor.label_set)
        self._has_labels = labelled is not None or self._column is not None
        self.options = options if labelled is None else replace(options, label_column=None)

    def append(self, posts: PostBatch, table: Any) -> None:
        if self._column:
            self._golds.append(gold := self._column.read(posts))
            if audited_texts(posts, gold):
                raise UsageError("--label-column holds an audit's labels, which must not change the answers.")
        elif not (self._has_labels or self._tables) and "label" in posts.columns:
            log.info(
                "The labels in '%s' are not used. To use them, give --label-column.", posts.columns["label"]
            )
        self._tables.append(table)

    def popleft(self) -> Any:
        return self._tables.popleft()

    def close(self) -> None:
        self._file.close()

    def answers(
        self, parts: Iterator[Part], predict: Callable[[Iterator[Part]], Iterator[Predictions]]
    ) -> Iterator[Predictions]:
        sent: deque[Part] = deque()

        def noted() -> Iterator[Part]:
            for part in parts:
                sent.append(part)
                yield part

        with stage("Answering locally") as advance:
            for local in predict(noted()):
                texts, targets = sent.popleft()
                part = Answered(list(texts), targets, local, self._golds.popleft() if self._column else None)
                self._opinion.offer(part)
                self._parts.append(part)
                advance(len(local))
        if self._column:
            self._column.finish()
        self._opinion.ask()
        while self._parts:
            yield self._opinion.revise(self._parts.popleft())
