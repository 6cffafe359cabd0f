"""A large model as one more system. Only the caller can add it: no file has a key for it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tweetsent_core.bench.datasets import Dataset, PostSet
from tweetsent_core.bench.plan import Plan
from tweetsent_core.bench.provenance import digest
from tweetsent_core.bench.spec import Spec, SystemSpec
from tweetsent_core.bench.systems import Learner
from tweetsent_core.errors import UsageError
from tweetsent_core.labels import LABELS, LabelSet, one_hot
from tweetsent_core.llm.asking import LargeModel, codebook_for, wording
from tweetsent_core.model.results import Predictions
from tweetsent_core.progress import log


@dataclass(eq=False)
class Replies(Learner):
    """Stands for both the learner and its model."""

    label_set: LabelSet = LABELS
    said: dict[str, int] = field(default_factory=dict)
    missing: int = 0

    @cached_property
    def digest(self) -> str:
        return digest([self.said, self.missing])

    def learn(self, train: PostSet, pool: PostSet) -> tuple[Any, int]:
        if self.missing:
            log.warning("Posts with no usable reply, which are scored as a random guess: %d.", self.missing)
        return self, 0

    def predict(self, texts: list[str]) -> Predictions:
        classes = np.array([self.said[text] for text in texts])
        return Predictions(one_hot(classes, self.label_set), [""] * len(texts), self.label_set)


class PlanWithReplies(Plan):
    """Adds the large model to every comparison, and asks it once the rest is known to be sound."""

    def __init__(self, spec: Spec, llm: LargeModel) -> None:
        self._llm, self._replies = llm, dict[Dataset, Replies]()
        studies = [study for study in spec.studies.values() if study.kind == "compare"]
        if not studies or llm.name in spec.systems:
            raise UsageError(f"--llm needs a study of the kind 'compare', and no system named {llm.name}.")
        spec.systems[llm.name] = SystemSpec()
        for study in studies:
            study.systems = [*study.systems, llm.name]
        super().__init__(spec)
        self._ask()

    def _grid(self, name: str, data: Dataset, random_seed: int, without: str | None) -> dict[str, Learner]:
        if name != self._llm.name:
            return super()._grid(name, data, random_seed, without)
        return {"": self._replies.setdefault(data, Replies("model", None, {}, True, data.spec.label_set))}

    def _ask(self) -> None:
        texts = {data: [t for posts in data.scored.values() for t in posts.texts] for data in self._replies}
        needed = len({(wording(text), *data.spec.classes) for data in texts for text in texts[data]})
        if needed > self._llm.left:
            raise UsageError(
                f"The experiment scores {needed:,} posts, and {self._llm.left:,} may be sent. "
                "Raise --llm-posts, or use smaller test files."
            )
        self._llm.announce(needed)
        for data, replies in self._replies.items():
            whole, classes = codebook_for(replies.label_set), data.spec.classes
            answers = self._llm.ask(
                texts[data], replace(whole, classes={n: whole.classes[n] for n in classes})
            )
            guesses = np.random.default_rng(0).choice(classes, len(answers)).tolist()
            for text, answer, guess in zip(texts[data], answers, guesses, strict=True):
                replies.said[text] = replies.label_set.index(answer or guess)
            replies.missing = answers.count(None)
        self._llm.report()
