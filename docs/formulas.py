"""An MkDocs hook that typesets `$…$` and `$$…$$` as MathML, which browsers draw offline."""

import re
from html import unescape

from latex2mathml.converter import convert

FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.S)


def on_page_content(html, **_):
    def typeset(found):
        tag, display = found[1], "block" if found[1] == "div" else "inline"
        return f'<{tag} class="formula">{convert(unescape(found[2]), display=display)}</{tag}>'

    return FORMULA.sub(typeset, html)
