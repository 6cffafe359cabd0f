"""The framework behind `import tweetsent`, which gives the same names. docs/python.md describes them.

The names that __init__.pyi lists are imported when first used, so that importing the package is instant.
"""

import os
from types import FunctionType

import lazy_loader

# ONNX Runtime reports its use to its maker unless this is set when it loads, whoever loads it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    found = _load(name)
    if isinstance(found, FunctionType):
        from tweetsent_core.public import public

        found = public(found)
        found.__module__ = __name__  # where pickle must find this very function
    globals()[name] = found
    return found
