"""Everything that a plugin may import. The manual's page "Kinds of plugin" explains the names.

>>> from tweetsent.plugin import Feature, register

plugin.pyi lists the names. Each is imported when it is first used, so a plugin loads only what it needs.
"""

import ast
from importlib import import_module
from pathlib import Path

# lazy_loader reads a stub in this way too, but only for names from inside the stub's own package.
_HOMES = {
    alias.name: str(line.module)
    for line in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(line, ast.ImportFrom)
    for alias in line.names
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tweetsent.plugin' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
