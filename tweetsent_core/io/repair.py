"""Undoes what other programs did to a post's text when they saved it."""

import re
from typing import Any

# UTF-8 that was read as Windows-1252 or Latin-1, and then as Mac Roman.
_TRAILING_BYTE = f"[\x80-\xbf{bytes(range(0x80, 0xA0)).decode('cp1252', 'ignore')}]"
_MOJIBAKE = f"[ÂÃð]{_TRAILING_BYTE}|[à-ï]{_TRAILING_BYTE}{{2}}|\u201aÄ|√[©°≠≥∫±]|\uf8ffü|¬[ø°]"
# R's <U+1F600> and <f0><9f>, and JSON's \u00e9.
_CODE = r"<U\+([0-9A-F]{4,8})>|\\u([0-9a-fA-F]{4})|<([89a-f][0-9a-f])>"
_SIGNS = rf"""{_MOJIBAKE}|{_CODE}|\\n|^b['"]"""
_PYTHON_BYTES = re.compile(r"""b(['"])((?:[ -\[\]-~]|\\[nrt\\'"]|\\x[0-9a-f]{2})*)\1""")
_WINDOWS_PATH = re.compile(r"\b[A-Z]:\\")
# A quicker first look: every sign but a bytes literal holds one of these.
_MAY_BE_SIGN = re.compile(r"[ÂÃà-ð\u201a√\uf8ff¬<\\]")
_SIGN = re.compile(_SIGNS)
MOST_LAYERS = 4


def repaired_text(text: str) -> str:
    """Every layer of damage is undone, so a post that comes in again, as from our own output, stays."""
    may_be_damaged = "\\" in text or "<" in text if text.isascii() else _MAY_BE_SIGN.search(text)
    if not (may_be_damaged or text.startswith(("b'", 'b"'))):
        return text
    mended = text
    for _ in range(MOST_LAYERS + 1):
        if not _SIGN.search(mended) or mended == (mended := _without_a_layer(mended)):
            return mended
    return text


def repaired(texts: Any) -> Any:
    """The same for an Arrow array. Python sees only the posts that show a sign of damage."""
    import pyarrow.compute as pc

    from tweetsent_core.io.arrays import string_array

    suspect = pc.match_substring_regex(texts, _SIGNS)
    if not suspect.true_count:
        return texts
    mended = list(map(repaired_text, texts.filter(suspect).to_pylist()))
    return pc.replace_with_mask(texts, suspect, string_array(mended))


def _without_a_layer(text: str) -> str:
    if literal := _PYTHON_BYTES.fullmatch(text):
        text = literal[2].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
    elif "\n" not in text and not _WINDOWS_PATH.search(text):
        text = text.replace(r"\r\n", "\n").replace(r"\n", "\n")
    # Through UTF-16, so that the two halves of an emoji join.
    text = re.sub(_CODE, _character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if re.search(_MOJIBAKE, text):
        from ftfy import fix_encoding

        text = fix_encoding(text).encode(errors="replace").decode()
    return text


def _character(code: re.Match[str]) -> str:
    number = int(code[1] or code[2] or code[3], 16)
    return chr(number) if number <= 0x10FFFF else code[0]
