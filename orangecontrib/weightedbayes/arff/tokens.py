"""ARFF's tokens, by the rules of the Java `StreamTokenizer` that Weka reads with.

We tokenize for ourselves because the libraries do not read what Weka reads. Of 1,123 public files
that Weka opens, liac-arff refuses 27 (zoo among them) and truncates decimals in one, and SciPy
refuses 23 and drops row weights.

Commas, spaces and control characters all separate tokens, however many stand together. A brace is
a token by itself. A quote or a percent sign ends a word, and starts a quoted text or a comment.
Tokens keep their quotes, since only a bare `?` is a missing value and only a bare `{` a brace.
"""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TextIO

from .problems import ArffError, Losses

#: In characters. A dense row of a million numbers fits.
LONGEST_LINE = 20_000_000
#: In a line, with a sparse row's indices. A token takes some 60 bytes, however short it is.
MOST_TOKENS = 2_000_000
MISSING = "?"
BRACES = ("{", "}")

_OPEN_QUOTE = r"""'[^'\\\n]*+(?:\\.[^'\\\n]*+)*+|"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"""
_TOKEN = re.compile(
    rf"""[^\x00-\x20,%'"{{}}]+ | [{{}}] | %[^\n]* | (?:{_OPEN_QUOTE})['"]?""",
    re.VERBOSE | re.DOTALL,
)
_UNCLOSED = re.compile(_OPEN_QUOTE, re.DOTALL)
#: In a line of only these characters, `str.split` gives the same tokens.
_PLAIN = bytes(set(range(0x20, 0x7F)) - set(b"%'\"")) + b"\t\n"
_ESCAPE = re.compile(r"\\([0-3][0-7]{0,2}|[4-7][0-7]?|.)", re.DOTALL)
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_BARE_WORD = re.compile(r"""[^\s\x00-\x20\x7f,%'"{}\\]+""")
_ESCAPED = {code: f"\\{code:03o}" for code in (*range(0x20), 0x7F)} | str.maketrans(
    {"\n": r"\n", "\r": r"\r", "\t": r"\t", "'": r"\'", "\\": r"\\"}
)


class Line(NamedTuple):
    """A line's number, its tokens, and its comment from the percent sign on."""

    number: int
    tokens: list[str]
    comment: str

    def error(self, text: str) -> ArffError:
        """Return an error that points to this line."""
        return ArffError(f"Line {self.number}: {text}")


def lines(file: TextIO, losses: Losses) -> Iterator[Line]:
    """Yield the lines of a file that hold a token or a comment."""
    for number, text in _numbered(file):
        if len(text) > MOST_TOKENS and any(islice(_TOKEN.finditer(text), MOST_TOKENS, None)):
            raise ArffError(f"Line {number} is past the limit of {MOST_TOKENS:,} values.")
        if not text.isascii() or text.encode().translate(None, _PLAIN):
            tokens = _TOKEN.findall(text)
        else:
            tokens = text.replace(",", " ").replace("{", " { ").replace("}", " } ").split()
        if not tokens:
            continue
        comment = tokens.pop() if tokens[-1][0] == "%" else ""
        if "\ufffd" in text and "\ufffd" in "".join(tokens):
            losses.note(
                "encoding",
                f"Line {number} has characters that could not be decoded: save the file as UTF-8.",
            )
        yield Line(number, tokens, comment)


def _numbered(file: TextIO) -> Iterator[tuple[int, str]]:
    """Yield numbered lines, joining those whose break is escaped inside quotes."""
    number, length, quote = 1, 0, ""
    parts: list[str] = []
    while text := file.readline(LONGEST_LINE + 1):
        length += len(text)
        if length > LONGEST_LINE:
            raise ArffError(f"Line {number} is past the limit of {LONGEST_LINE:,} characters.")
        parts.append(text.removeprefix("\ufeff") if number == 1 else text)
        if text.endswith("\\\n") and (last := _last_token(quote + text)).endswith("\n"):
            quote = last[0]
            continue
        yield number, "".join(parts)
        number, length, quote, parts = number + len(parts), 0, "", []
    yield number, "".join(parts)


def _last_token(text: str) -> str:
    return deque(_TOKEN.finditer(text), maxlen=1)[0][0]


def is_unclosed(token: str) -> bool:
    """Tell whether a token's quote was closed only by the end of its line."""
    return token[0] in "'\"" and _UNCLOSED.fullmatch(token) is not None


def unquoted(token: str) -> str:
    """Return the text that a token stands for."""
    if token[0] not in "'\"":
        return token
    text = token[1:] if is_unclosed(token) else token[1:-1]
    return _ESCAPE.sub(_unescaped, text) if "\\" in text else text


def quoted(text: str) -> str:
    """Return a token that stands for the text."""
    if text != MISSING and _BARE_WORD.fullmatch(text):
        return text
    return f"'{text.translate(_ESCAPED)}'"


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _CONTROLS.get(code, code)
