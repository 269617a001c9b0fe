import json
import re

import pytest
import pytest_lsp
from lsprotocol import types

from tests.apps.command import CDOT, cdot

URI = "file:///scripts/x.cdot"
DOCUMENT = types.TextDocumentIdentifier(URI)


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig(server_command=[*CDOT, "lsp"]))
async def client(lsp_client: pytest_lsp.LanguageClient):
    await lsp_client.initialize_session(types.InitializeParams(types.ClientCapabilities()))
    yield
    await lsp_client.shutdown_session()


async def edit(client, text):
    item = types.TextDocumentItem(URI, "cdot", 1, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    return client.diagnostics[URI]


@pytest.mark.asyncio
async def test_a_session(client):
    first, second = await edit(client, 'label="😀"; cluster nerhmc\nview scater\n')
    assert "did you mean nerhcm?" in first.message
    assert (first.range.start.character, first.range.end.character) == (20, 26)  # UTF-16 units
    assert second.range.start.line == 1

    assert not await edit(client, "data   iris\ncluster fcm m=2 \n")

    async def hover(line, character):
        place = types.Position(line, character)
        return await client.text_document_hover_async(types.HoverParams(DOCUMENT, place))

    assert "Fuzzy c-means" in (await hover(1, 9)).contents.value
    assert "Fuzziness" in (await hover(1, 12)).contents.value

    async def offered(line, character):
        place = types.CompletionParams(DOCUMENT, types.Position(line, character))
        return {item.label.strip() for item in await client.text_document_completion_async(place)}

    options = await offered(1, 16)
    assert "c=" in options and "m=" not in options
    assert "view" in await offered(2, 0)

    (change,) = await client.text_document_formatting_async(
        types.DocumentFormattingParams(DOCUMENT, types.FormattingOptions(2, True))
    )
    assert change.new_text == "data iris\ncluster fcm m=2\n"


def test_the_textmate_grammar_tells_commands_from_dot():
    opening = re.compile(json.loads(cdot("lsp", "--textmate").stdout)["patterns"][0]["begin"])
    assert all(map(opening.search, ["data iris", "a; cluster ward", 'graph G < data ["a", "b"]']))
    assert not any(map(opening.search, ["data -> x", "cluster=true", "cluster [shape=box]"]))


@pytest.mark.asyncio
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
async def test_lines_end_only_at_cr_and_lf(client, ending):
    first = 'a [label="x\u2028y\x0cz\x85"]'
    assert not await edit(client, f"{first}{ending}cluster   leiden")
    hover = await client.text_document_hover_async(
        types.HoverParams(DOCUMENT, types.Position(1, 12))
    )
    assert hover.range.start == types.Position(1, 10)
    (change,) = await client.text_document_formatting_async(
        types.DocumentFormattingParams(DOCUMENT, types.FormattingOptions(2, True))
    )
    assert change.range.end == types.Position(1, 16)
    assert change.new_text == f"{first}{ending}cluster leiden{ending}"


@pytest.mark.parametrize(("methods", "status"), [(["shutdown", "exit"], 0), (["exit"], 1)])
def test_the_status_says_whether_the_shutdown_was_clean(methods, status):
    def framed(method, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, **more})
        return f"Content-Length: {len(body)}\r\n\r\n{body}"

    start = framed("initialize", id=0, params={"capabilities": {}})
    rest = [framed(it, **({"id": 1} if it == "shutdown" else {})) for it in methods]
    done = cdot("lsp", stdin="".join([start, *rest]).encode(), status=status)
    assert b'"change": 1' in done.stdout  # whole texts, as pygls misplaces an edit after U+2028
