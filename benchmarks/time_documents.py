"""Convert files with the reader that the argument names: one path in, one JSON answer out."""

import contextlib
import json
import sys
from collections.abc import Callable


def converter(name: str) -> Callable[[str], str]:
    """Load only the reader that is asked for."""
    if name == "pymupdf4llm":
        import pymupdf4llm

        return lambda path: str(pymupdf4llm.to_markdown(path))

    from markitdown import MarkItDown

    reader = MarkItDown()
    return lambda path: str(reader.convert(path).markdown)


with contextlib.redirect_stdout(sys.stderr):
    convert = converter(sys.argv[1])
for line in sys.stdin:
    with contextlib.redirect_stdout(sys.stderr):
        text = convert(line.strip())
    print(json.dumps(text), flush=True)
