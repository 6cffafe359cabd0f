"""Errors that a user can act on. The command line prints them without a traceback."""

from collections.abc import Iterable


class TweetsentError(Exception):
    """Report a failure that the user can act on. Every error that tweetsent raises on purpose is one.

    Attributes:
        exit_code: The status with which the command line ends.

    Example:
        >>> try:
        ...     tweetsent.load_model("missing.tweetsent")
        ... except tweetsent.TweetsentError as error:
        ...     print(error)
        Can't open the model missing.tweetsent: No such file or directory.
    """

    exit_code = 1


class UsageError(TweetsentError, ValueError):
    """Report a wrong argument, name or recipe.

    Example:
        >>> tweetsent.predict("good", lang="english")
        Traceback (most recent call last):
        tweetsent_core.errors.UsageError: There is no language named 'english'. ...
    """

    exit_code = 2


class InputError(TweetsentError, ValueError):
    """Report posts, word lists or a model file that can't be used as they are.

    Example:
        >>> tweetsent.evaluate(["positive"], ["positive", "negative"])
        Traceback (most recent call last):
        tweetsent_core.errors.InputError: There are 1 posts but 2 labels.
    """

    exit_code = 3


class OutputError(TweetsentError):
    """Report a result that can't be written.

    Example:
        >>> tweetsent.new_pack("it", ".")
        Traceback (most recent call last):
        tweetsent_core.errors.OutputError: . already exists, ...
    """

    exit_code = 4


class PluginError(TweetsentError):
    """Report a plugin, or a package that it needs, that is broken or missing.

    Example:
        >>> issubclass(tweetsent.PluginError, tweetsent.TweetsentError)
        True
    """

    exit_code = 5


def choices(wrong: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, then all of them."""
    from difflib import get_close_matches

    names = sorted(valid)
    nearest = get_close_matches(wrong, names, n=1)
    hint = f"Did you mean '{nearest[0]}'? " if nearest else ""
    return f"{hint}Valid names: {', '.join(names) or 'none'}."


def missing_extra(purpose: str, extra: str) -> PluginError:
    return PluginError(
        f"{purpose} needs the '{extra}' extra. In the tweetsent checkout, run: pip install \".[{extra}]\""
    )
