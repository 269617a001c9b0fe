"""The Language Server Protocol, as a thin layer over `check`, `fmt`, `help` and completion."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from threading import Event

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from clang_dsl import __version__
from clang_dsl.apps.commands.check import errors_in
from clang_dsl.apps.commands.fmt import formatted
from clang_dsl.apps.editor.completion import complete
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.topics import explain_in
from clang_dsl.embed.fences import split_lines
from clang_dsl.errors import CdotError, Source
from clang_dsl.syntax.lexing.lexer import tokens

# pygls also ends lines at U+2028 and the like, so it would misplace an incremental edit.
server = LanguageServer("cdot", __version__, types.TextDocumentSyncKind.Full)
shut_down = Event()
Change = (
    types.DidOpenTextDocumentParams
    | types.DidChangeTextDocumentParams
    | types.DidSaveTextDocumentParams
)


@server.feature(types.SHUTDOWN)
def shutdown(_: None) -> None:
    shut_down.set()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def diagnose(params: Change) -> None:
    document, source = _open(params.text_document.uri)
    found = [_diagnostic(document, source, error) for error in errors_in(source)]
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(document.uri, found))


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def forget(params: types.DidCloseTextDocumentParams) -> None:
    cleared = types.PublishDiagnosticsParams(params.text_document.uri, [])
    server.text_document_publish_diagnostics(cleared)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(list('="$/')))
def completions(params: types.CompletionParams) -> list[types.CompletionItem]:
    document, source = _open(params.text_document.uri)
    cursor = _offset(document, params.position)
    return [
        types.CompletionItem(
            candidate.text,
            detail=candidate.description,
            sort_text=f"{rank:05}",
            text_edit=types.TextEdit(_range(document, candidate.start, cursor), candidate.text),
        )
        for rank, candidate in enumerate(complete(source.text, cursor, folder=source.folder))
    ]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    document, source = _open(params.text_document.uri)
    cursor = _offset(document, params.position)
    words: list[str] = []  # of the command that the cursor is in
    for kind, start, end in tokens(source.text, COMMANDS):
        if start > cursor:
            break
        word = source.text[start:end]
        words = [word] if kind == "command" else [*words[:2], word]
        if cursor <= end and kind != "attribute" and (text := explain_in(words[:2], word)):
            content = types.MarkupContent(types.MarkupKind.Markdown, f"```text\n{text}\n```")
            return types.Hover(content, _range(document, start, end))
    return None


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    document, source = _open(params.text_document.uri)
    with suppress(CdotError):  # its diagnostic is already showing
        return [types.TextEdit(_range(document, 0, len(source.text)), formatted(source))]
    return []


def _open(uri: str) -> tuple[TextDocument, Source]:
    document = server.workspace.get_text_document(uri)
    return document, Source(document.path, document.source, Path(document.path).parent)


def _diagnostic(document: TextDocument, source: Source, error: CdotError) -> types.Diagnostic:
    span, message = error.span, "\n".join([error.message, *error.hints])
    if span is None or span.source is not source:  # in an included file
        where, message = _range(document, 0, 0), f"{span.place}: {message}" if span else message
    else:
        where = _range(document, span.start, span.end)
    return types.Diagnostic(where, message, types.DiagnosticSeverity.Error, source="cdot")


def _offset(document: TextDocument, position: types.Position) -> int:
    lines = split_lines(document.source)
    inside = document.position_codec.position_from_client_units(lines, position)
    is_past_the_end = position.line >= len(lines)
    return (
        len(document.source)
        if is_past_the_end
        else sum(map(len, lines[: inside.line])) + inside.character
    )


def _range(document: TextDocument, start: int, end: int) -> types.Range:
    def position(offset: int) -> types.Position:
        *above, before = re.split(r"\r\n?|\n", document.source[:offset])
        return types.Position(len(above), document.position_codec.client_num_units(before))

    return types.Range(position(start), position(end))
