"""A large model as one more system. Only the caller can add it: no file has a key for it."""

from dataclasses import replace

import numpy as np

from tweetsent_core.bench.datasets import Dataset
from tweetsent_core.bench.outside import Outside
from tweetsent_core.bench.plan import Plan
from tweetsent_core.bench.spec import Spec, SystemSpec
from tweetsent_core.bench.systems import Learner
from tweetsent_core.errors import UsageError
from tweetsent_core.labels import one_hot
from tweetsent_core.llm.asking import LargeModel, codebook_for, wording


class PlanWithReplies(Plan):
    """Adds the large model to every comparison, and asks it once the rest is known to be sound."""

    def __init__(self, spec: Spec, llm: LargeModel) -> None:
        self._llm, self._replies = llm, dict[Dataset, Outside]()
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
        return {"": self._replies.setdefault(data, Outside("model", None, {}, True, data.spec.label_set))}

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
            codebook = replace(whole, classes={name: whole.classes[name] for name in classes})
            answers = self._llm.ask(texts[data], codebook)
            guesses = np.random.default_rng(0).choice(classes, len(answers)).tolist()
            said = [replies.label_set.index(a or guess) for a, guess in zip(answers, guesses, strict=True)]
            replies.look_up(dict(zip(texts[data], one_hot(np.array(said), replies.label_set), strict=True)))
            if lost := answers.count(None):
                replies.notes.append(
                    f"Posts with no usable reply, which are scored as a random guess: {lost}."
                )
        self._llm.report()
