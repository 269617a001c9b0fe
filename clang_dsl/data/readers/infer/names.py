"""Names for the rows or columns of a matrix that has none."""

from __future__ import annotations

from clang_dsl.data.readers.request import Request
from clang_dsl.decoding import decode
from clang_dsl.errors import CdotError, counted
from clang_dsl.host import locate


def axis_names(request: Request, option_name: str, count: int) -> list[str] | None:
    """The `count` names that the option gives in a list, or in a file with one on each line."""
    given = request.option(option_name)
    if given is None:
        return None
    if isinstance(given, bool):
        raise CdotError(f"{option_name}= takes a list of names, or the path of a file of them")
    if isinstance(given, str):
        text = decode(request.host.read_bytes(locate(request.folder, given)), given).text
        given = [line.strip() for line in text.strip().splitlines()]
    if len(given) != count:
        axis = option_name.partition("_")[0]
        raise CdotError(
            f"{option_name}= gives {counted(len(given), 'name')} for {counted(count, axis)}",
            hints=["give one name for each, in order; a file has one on each line and no header"],
        )
    return [str(name) for name in given]
