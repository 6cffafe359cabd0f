"""Sentiment of social posts. docs/python.md describes this API.

The names that __init__.pyi lists are imported when first used, so that `import tweetsent_core` is instant.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
