"""Sparse matrices in Matrix Market files."""

from __future__ import annotations

import io
import re

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.readers.infer import kinds
from clang_dsl.data.readers.infer.counts import from_sparse, require_room
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError


def read_matrix_market(content: bytes, request: Request) -> Dataset:
    from scipy.io import mminfo, mmread

    content = _plain_numbers(content, request.name)
    try:
        rows, columns, entries, *_ = mminfo(io.BytesIO(content))
        require_room(request.name, rows, columns, entries)
        matrix = mmread(io.BytesIO(content), spmatrix=False)
    except (ValueError, OverflowError) as error:
        raise CdotError(f"{request.name} is not valid Matrix Market: {error}") from None
    return kinds.from_sparse(from_sparse(matrix, request), request)


def _plain_numbers(content: bytes, name: str) -> bytes:
    """SciPy reads as much of a number as fits, so that 1,5 or an "integer" 1e5 would become 1."""
    head = re.match(rb"(?:\xef\xbb\xbf)?(\s*%.*\n)((?:\s*%.*\n)*)", content)
    if head is None:
        hints = ["its first line must be like: %%MatrixMarket matrix coordinate real general"]
        raise CdotError(f"{name} is not valid Matrix Market", hints=hints)
    body = content[head.end() :]
    if odd := body.translate(None, b"0123456789.eE+- \t\r\n"):
        line = content.count(b"\n", 0, head.end() + body.index(odd[0])) + 1
        hints = ["entries are finite numbers parted by spaces, with a point as the decimal mark"]
        raise CdotError(
            f"{name}, line {line}: {chr(odd[0])!r} is not part of a number", hints=hints
        )
    return b"".join([re.sub(rb"(?i)\binteger\b", b"real", head[1]), head[2], body])
