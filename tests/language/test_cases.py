"""Runs the scripts in `cases/`. A case starts at a `// --- name` line.

A line that must fail ends in `// error: part of the message`. Any other case must run and draw;
`// says: text` is something that it must say.
"""

import re
from pathlib import Path

import pytest

import clang_dsl

CASES = [
    pytest.param(script, id=f"{path.stem}: {name}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.cdot"))
    for name, script in re.findall(
        r"^// --- (.*?)\n(.*?)(?=^// --- |\Z)", path.read_text("utf-8"), re.S | re.M
    )
]


@pytest.mark.parametrize("script", CASES)
def test_case(script, folder):
    lines = enumerate(script.splitlines(), 1)
    errors = [(at, line.split("// error: ")[1]) for at, line in lines if "// error: " in line]
    if not errors:
        result = clang_dsl.run(script)
        assert "graph" in result.dot
        for text in re.findall(r"// says: (.*)", script):
            assert text in "\n".join(result.messages)
        return
    with pytest.raises(clang_dsl.CdotError) as raised:
        _ = clang_dsl.run(script).dot
    ((line, text),) = errors
    assert text in " ".join([raised.value.message, *raised.value.hints])
    assert raised.value.span.line == line
