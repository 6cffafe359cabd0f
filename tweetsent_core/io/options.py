"""What a user can say about the input files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as None is worked out from each file."""

    format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    author_column: str | None = None
    time_column: str | None = None
    reposts_column: str | None = None
    label_column: str | None = None
    entity_column: str | None = None
    encoding: str | None = None
    rejects: Path | None = None
    target_column: str | None = None

    def protected(self, inputs: Sequence[str | Path]) -> list[str | Path]:
        """The files that a run's output must not replace."""
        return [*inputs, self.rejects] if self.rejects else list(inputs)

    def column(self, role: str) -> str | None:
        name: str | None = getattr(self, f"{role}_column")
        return name


DEFAULT_OPTIONS = ReadOptions()
