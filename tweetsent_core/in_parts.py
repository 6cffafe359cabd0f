"""What predicting and normalising share: files are worked on in parts, by several processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from tweetsent_core.inputs import ArrowTexts
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.model.targets import Targets
from tweetsent_core.progress import stage

if TYPE_CHECKING:
    from tweetsent_core.workers import Workers

R = TypeVar("R")
# With larger parts, one worker waits for another at the end. Smaller ones take longer for each post.
POSTS_PER_PART = 10_000
Part = tuple[Sequence[str], Targets | None]
"""Some posts and their targets."""


class InParts(Generic[R]):
    """A subclass gives the result for one part, and this shares the parts out."""

    @property
    def uses_all_cores(self) -> bool:
        """Tell whether the work has threads of its own, so that more processes would not help."""
        return False

    def expect(self, paths: Sequence[str | Path], workers: "Workers") -> None:
        """Start the workers now, if the files are large.

        Args:
            paths: The files that will be read.
            workers: The processes that `in_parts` will use.
        """
        if not self.uses_all_cores:
            workers.expect(paths)

    def in_parts(self, parts: Iterable[Part], workers: "Workers") -> Iterator[R]:
        """Yield the result for each part of a long input, in order.

        Args:
            parts: Each part's posts, with their targets or None.
            workers: The processes that share the parts.
        """
        yield from workers.map(type(self)._of_part, self, parts, self.uses_all_cores)

    def _of_part(self, part: Part) -> R:
        raise NotImplementedError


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
        for number, posts in enumerate(read_posts(paths, options, POSTS_PER_PART)):
            table = as_read(posts, number == 0) if says_what_was_read else posts.table
            holder.append(posts, table) if holder else waiting.append(table)
            for texts in (posts.text_array, *(question_texts(posts, each) for each in questions)):
                yield ArrowTexts(texts), posts.column("target")

    with table_writer(output, options.protected([*paths, *other_inputs])) as writer, stage(title) as advance:
        for number, added in enumerate(columns_for(parts())):
            table = (holder or waiting).popleft()
            writer.write(with_columns(table, added, warn=number == 0))
            advance(len(table))
