"""What predicting and normalising share: posts are sorted by language, and files are worked on in parts."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from tweetsent_core.inputs import ArrowTexts
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.model.targets import Targets
from tweetsent_core.progress import stage
from tweetsent_core.text.detection import Group
from tweetsent_core.text.mentions import Target

if TYPE_CHECKING:
    from tweetsent_core.workers import Workers

R = TypeVar("R")
Part = tuple[Sequence[str], Targets | None]
"""Some posts and their targets."""


class Task(NamedTuple):
    """The posts of a part that are in one language."""

    group: Group
    texts: Sequence[str]
    targets: list[Target] | None = None
    must_name: bool = False


class PerLanguage(Generic[R]):
    """A subclass plans a part as one task for each language, and fills each task's rows of the result."""

    @property
    def uses_all_cores(self) -> bool:
        """Tell whether the work has threads of its own, so that more processes would not help."""
        return False

    def expect(self, paths: Sequence[str | Path], workers: "Workers") -> None:
        """Have the workers start loading now, if the files are large.

        Args:
            paths: The files that will be read.
            workers: The processes that `in_parts` will use.
        """
        if not self.uses_all_cores:
            workers.expect(paths, PerLanguage._warm_up, self)

    def in_parts(self, parts: Iterable[Part], workers: "Workers") -> Iterator[R]:
        """Yield the result for each part of a long input, in order.

        Args:
            parts: Each part's posts, with their targets or None.
            workers: The processes that share the parts.
        """
        for found, left in workers.map(type(self)._begun, self, parts, self.uses_all_cores):
            yield self._finished(found, left)

    def _planned(self, part: Part) -> tuple[R, list[Task]]:
        raise NotImplementedError

    def _fill(self, found: R, task: Task) -> None:
        raise NotImplementedError

    def _begun(self, part: Part) -> tuple[R, list[Task]]:
        """Leaves the few posts of a rare language to the main process, so that no worker loads it."""
        found, tasks = self._planned(part)
        left = [task for task in tasks if task.group.is_rare_among(len(part[0]))]
        return self._finished(found, [task for task in tasks if task not in left]), left

    def _finished(self, found: R, tasks: list[Task]) -> R:
        for task in tasks:
            self._fill(found, task)
        return found

    def _warm_up(self) -> None:
        self._begun(([""], None))


def add_columns(
    paths: Sequence[str | Path],
    output: str | Path | None,
    options: ReadOptions,
    other_inputs: Sequence[str | Path],
    title: str,
    columns_for: Callable[[Iterator[Part]], Iterable[Mapping[str, Any]]],
    questions: Sequence[str] = (),
    says_what_was_read: bool = False,
    holder: Any = None,
) -> None:
    """Writes the files' rows, part by part, with new columns. Only a few parts are held at a time.

    Each of `questions` is a further column of texts, whose part follows that of the text column.
    A `holder` takes each batch and its table with `append`, and gives the table back with `popleft`.
    """
    # Imported here, so that Arrow loads while the workers start.
    from tweetsent_core.io.questions import as_read, question_texts
    from tweetsent_core.io.writers import table_writer, with_columns
    from tweetsent_core.reading import read_posts

    waiting: deque[Any] = deque()

    def parts() -> Iterator[Part]:
        for number, posts in enumerate(read_posts(paths, options)):
            table = as_read(posts, number == 0) if says_what_was_read else posts.table
            holder.append(posts, table) if holder else waiting.append(table)
            for texts in (posts.text_array, *(question_texts(posts, each) for each in questions)):
                yield ArrowTexts(texts), posts.column("target")

    with table_writer(output, options.protected([*paths, *other_inputs])) as writer, stage(title) as advance:
        for number, added in enumerate(columns_for(parts())):
            table = (holder or waiting).popleft()
            writer.write(with_columns(table, added, warn=number == 0))
            advance(len(table))
