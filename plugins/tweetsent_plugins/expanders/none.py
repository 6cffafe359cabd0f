from dataclasses import dataclass
from typing import ClassVar

from tweetsent.plugin import Expander


@dataclass
class NoExpansion(Expander):
    """Keeps the seeds and adds nothing."""

    sentiment_only: ClassVar[bool] = False
