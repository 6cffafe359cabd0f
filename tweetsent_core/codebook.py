"""A codebook says in plain words what each class means. People, encoders and large models all go by it."""

from dataclasses import dataclass, field


@dataclass
class Codebook:
    """Hold a question about each post, and the classes that answer it.

    Attributes:
        question: What is asked about each post.
        classes: Each class's name and its description. With none the question is open, and a large model
            answers with a text, or with a list of texts if `several`.
        examples: Some posts for any of the classes.
        several: Whether a post may have several classes.
        catch_all: The class, if any, for a post that fits no other.
    """

    question: str
    classes: dict[str, str]
    examples: dict[str, list[str]] = field(default_factory=dict)
    several: bool = False
    catch_all: str | None = None
