"""An MkDocs hook that typesets `$…$` and `$$…$$` as MathML, which browsers draw offline."""

import re
from html import unescape

from latex2mathml.converter import convert

FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.S)
#: TeX leaves a thin space between such a name and its argument; the converter does not.
FUNCTION = re.compile(r"<m[io]>(?:log|ln|max)</m[io]>(?=<mi>|<mfrac>)")


def on_page_content(html, **_):
    def typeset(found):
        tag, display = found[1], "block" if found[1] == "div" else "inline"
        mathml = convert(unescape(found[2]), display=display)
        mathml = FUNCTION.sub(r'\g<0><mspace width="0.17em"/>', mathml)
        return f'<{tag} class="formula">{mathml}</{tag}>'

    return FORMULA.sub(typeset, html)
