"""Reads the manual's pages, for the tests that keep them true."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

# The checkout. Under Bazel, each file that a test sees is a link into it.
SOURCES = Path(__file__).resolve().parents[1]
PAGES = [SOURCES / "README.md", *sorted((SOURCES / "docs").glob("*.md"))]

_BLOCK = re.compile(
    r"^(?P<markers>(?: *<!-- .* -->\n)*)"
    r"(?P<indent> *)(?P<fence>```+|~~~+)(?P<language>.*)\n"
    r"(?P<body>(?:.*\n)*?)(?P=indent)(?P=fence)$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Block:
    """A fenced block, with the `<!-- key: value -->` lines directly above it."""

    line: int
    language: str
    markers: dict[str, str]
    text: str  # Without the indentation of the fence.
    indent: str
    span: tuple[int, int]  # Of the text in the page.


def blocks_of(page: str) -> list[Block]:
    """The page's blocks in order. Raises ValueError for a fence that is not closed."""
    # Blanking keeps the offsets.
    prose = _BLOCK.sub(lambda block: re.sub(".", " ", block[0]), page)
    if stray := re.search(r"^[ >]*(```|~~~)", prose, re.MULTILINE):
        raise ValueError(f"line {_line_at(page, stray.start())}: a stray fence")
    blocks = []
    for found in _BLOCK.finditer(page):
        markers = re.findall(r"<!-- ([^:\n]*):? *(.*?) -->", found["markers"])
        blocks.append(
            Block(
                line=_line_at(page, found.start("fence")),
                language=found["language"],
                markers=dict(markers),
                text=re.sub(f"(?m)^{found['indent']}", "", found["body"]),
                indent=found["indent"],
                span=found.span("body"),
            )
        )
    return blocks


def example(name: str) -> str:
    """The text of the block under `<!-- run-by: PATH NAME -->`, for the test PATH to run."""
    (text,) = (
        block.text
        for page in PAGES
        for block in blocks_of(page.read_text())
        if block.markers.get("run-by", "").partition(" ")[2] == name
    )
    return text.strip()


def _line_at(page: str, offset: int) -> int:
    return page.count("\n", 0, offset) + 1


def take_flag(flag: str) -> bool:
    """Whether the test was given this flag, which unittest then does not see."""
    given = flag in sys.argv
    if given:
        sys.argv.remove(flag)
    return given


def name_of(page: Path) -> str:
    return os.path.relpath(page, SOURCES)
