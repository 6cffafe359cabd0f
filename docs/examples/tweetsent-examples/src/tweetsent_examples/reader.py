from collections.abc import Iterator
from itertools import groupby

from tweetsent.plugin import Reader, Record, Source


class Paragraphs(Reader):
    """Plain text with an empty line between posts."""

    extensions = (".paragraphs",)

    def records(self, source: Source) -> Iterator[Record]:
        with source.open_text() as file:
            for is_gap, group in groupby(enumerate(file, 1), lambda line: line[1].isspace()):
                if not is_gap:
                    numbers, lines = zip(*group, strict=True)
                    yield Record(numbers[0], {"text": "".join(lines).strip()})
