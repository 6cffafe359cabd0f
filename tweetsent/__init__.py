"""Find the sentiment of social posts in Indonesian, English and Spanish.

>>> import tweetsent
>>> tweetsent.predict("What a great day").label
'positive'

`dir(tweetsent)` lists the API, and `help` explains each name. The code is in `tweetsent_core`, and a name
is imported when it is first used.
"""

import tweetsent_core

__all__ = tweetsent_core.__all__
__dir__ = tweetsent_core.__dir__


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'tweetsent' has no attribute {name!r}")
    globals()[name] = found = getattr(tweetsent_core, name)
    return found
