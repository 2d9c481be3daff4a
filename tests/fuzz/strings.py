"""Makes seeds of the string literals in the tests: strings.py FOLDER SOURCE...

Each literal, joined to those next to it, becomes a file in FOLDER, numbered in the order written.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

TOKEN = re.compile(
    rb'R"(?P<fence>\w*)\((?P<raw>.*?)\)(?P=fence)"|"(?P<plain>(?:\\.|[^"\\])*)"'
    rb"|(?P<space>\s+|//[^\n]*)|'(?:\\.|[^'\\])'|.",
    re.DOTALL,
)


def literals(source: bytes) -> Iterator[bytes]:
    joined = b""
    for token in TOKEN.finditer(source):
        if token["raw"] is not None:
            joined += token["raw"]
        elif token["plain"] is not None:
            joined += token["plain"].decode("unicode_escape").encode("latin-1", "replace")
        elif token["space"] is None and joined:
            yield joined
            joined = b""


def main(folder: Path, sources: list[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    texts = [text for source in sources for text in literals(source.read_bytes())]
    for number, text in enumerate(texts):
        if not text.startswith((b"error[", b"warning[")):
            (folder / f"{number:05}").write_bytes(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
