"""Finds code that reaches the operating system without going through src/host."""

import re
from collections.abc import Iterator
from pathlib import Path

_FUNCTIONS = (
    r"f?open(?:at|dir|64)?|freopen|creat|dlm?open|dl(?:v?sym|close)|(?:secure_)?getenv"
    r"|(?:set|put|unset)env|[lf]?stat(?:at|x)?|f?access(?:at)?|readlink(?:at)?|realpath"
    r"|v?fork|exec[lv]p?e?|popen|system|posix_spawnp?|mmap|ioctl|syscall|mkdir|unlink"
    r"|f?printf|f?puts|perror|LoadLibrary\w*|GetProcAddress|CreateFile\w*"
    r"|GetEnvironmentVariable\w*|archive_read_open_filename|gzopen"
)
_HEADERS = r"dlfcn\.h|fcntl\.h|unistd\.h|dirent\.h|windows\.h|sys/\w+\.h|filesystem|[if]o?stream"
_FORBIDDEN = re.compile(
    rf"(?<![\w.>])(?P<call>{_FUNCTIONS})\s*\(|#\s*include\s*<(?P<header>{_HEADERS})>"
)
_COMMENT_OR_STRING = re.compile(
    r'//.*|/\*[\s\S]*?\*/|R"(\w*)\([\s\S]*?\)\1"|\'(?:\\.|[^\'\\])\'|"(?:\\.|[^"\\\n])*"'
)

# The public structs take these names as strings, which the compiler cannot check.
_UNTYPED_NAME = re.compile(
    r'\b(?:Source|FindBackend|Find)\(\s*"\w|\b(?:source|code) [!=]= "'
)


def applies_to(path: Path) -> bool:
    is_test = path.stem.endswith("_test")
    return path.parts[0] == "src" and path.parts[1] != "host" and not is_test


def violations(source: str) -> Iterator[tuple[int, str]]:
    """Yields the line and name of each forbidden call or header."""
    code = _COMMENT_OR_STRING.sub(lambda match: "\n" * match[0].count("\n"), source)
    for match in _FORBIDDEN.finditer(code):
        yield code.count("\n", 0, match.start()) + 1, match["call"] or match["header"]


def untyped_names(source: str) -> Iterator[int]:
    """Yields each line that spells a backend, a finding code or a fact as a string."""
    for match in _UNTYPED_NAME.finditer(re.sub(r"//.*", "", source)):
        yield match.string.count("\n", 0, match.start()) + 1
