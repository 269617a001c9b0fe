"""Typesets `$…$` and `$$…$$` as MathML, which browsers draw with no script and no network."""

import re

from docutils import nodes
from latex2mathml.converter import convert

#: TeX leaves a thin space between such a name and its argument; the converter does not.
FUNCTION = re.compile(r"<m[io]>(?:log|ln|max)</m[io]>(?=<mi>|<mfrac>)")


def typeset(writer, node):
    tag, display = ("div", "block") if isinstance(node, nodes.math_block) else ("span", "inline")
    mathml = convert(node.astext(), display=display)
    mathml = FUNCTION.sub(r'\g<0><mspace width="0.17em"/>', mathml)
    writer.body.append(f'<{tag} class="formula">{mathml}</{tag}>')
    raise nodes.SkipNode


def setup(app):
    app.add_html_math_renderer("mathml", (typeset, None), (typeset, None))
    return {"parallel_read_safe": True}
