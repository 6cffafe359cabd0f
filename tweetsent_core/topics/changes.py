"""What changed: the same search counted in two periods, where the difference is beyond chance."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Direction = Literal["new", "growing", "fading", "stopped"]


class Figure(NamedTuple):
    """A period's complaints about one thing, and the voices that they are a part of."""

    complaints: int
    total: int

    def __str__(self) -> str:
        return f"{self.complaints:,} of {self.total:,} ({self.complaints / self.total:.1%})"


@dataclass
class Change:
    theme: str
    """A theme's name or, for a complaint that is narrower than any theme, its word."""
    entity: str | None
    """None for all entities together."""
    direction: Direction
    """`new` had no complaints before, and `stopped` has no posts now."""
    is_new_alert: bool
    before: Figure
    now: Figure
    sentence: str
    """It names the theme and the entity, and gives both figures."""
    posts: list[int] = field(repr=False)
    """The complaints that `now` counts."""
