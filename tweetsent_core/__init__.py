"""Sentiment of social posts. docs/python.md describes this API.

The names that __init__.pyi lists are imported when first used, so that `import tweetsent_core` is instant.
"""

import os

import lazy_loader

# ONNX Runtime reports its use to its maker unless this is set when it loads, whoever loads it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
