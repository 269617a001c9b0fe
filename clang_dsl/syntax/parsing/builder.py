"""Builds the syntax tree. Each grammar rule has a method, which gets its span and its children."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from clang_dsl import limits
from clang_dsl.errors import CdotError, Source, Span
from clang_dsl.syntax import tree, values
from clang_dsl.syntax.lexing import literals
from clang_dsl.syntax.lexing.lexemes import Token, new
from clang_dsl.syntax.lexing.literals import dot_text
from clang_dsl.syntax.text import DotText
from clang_dsl.syntax.values import Operation, Term

Attributes = tuple[tree.Attribute, ...]


def wrong_operator(directed: bool, span: Span) -> CdotError:
    """The error for `--` in a directed graph, or `->` in an undirected one."""
    right, wrong, other = ("->", "--", "graph") if directed else ("--", "->", "digraph")
    return CdotError(
        f"this graph is {'' if directed else 'un'}directed, so its edges take {right}, not {wrong}",
        span,
        [f"the header, or else the first edge, decides; {wrong} belongs in a `{other}`"],
    )


class Builder:
    """Errors that do not stop the parse are passed to `report`."""

    def __init__(self, source: Source, report: Callable[[CdotError], None]) -> None:
        self.source = source
        self.report = report
        self.directed: bool | None = None

    # Graphs

    def header(self, span: Span, *parts: Token) -> tree.GraphBlock:
        kinds = [part.kind for part in parts]
        name = None if kinds[-1] in ("GRAPH", "DIGRAPH") else dot_text(parts[-1])
        self.directed = "DIGRAPH" in kinds
        return tree.GraphBlock(name, self.directed, "STRICT" in kinds, False, (), span)

    def graph(self, span: Span, header: tree.GraphBlock, *body: tree.Statement) -> tree.GraphBlock:
        return header._replace(statements=body, span=span)

    def headerless(self, span: Span, *body: tree.Statement) -> tree.GraphBlock:
        return tree.GraphBlock(None, bool(self.directed), False, True, body, span)

    # DOT statements

    def defaults(self, span: Span, keyword: Token, attributes: Attributes) -> tree.Defaults:
        return tree.Defaults(keyword.text.lower(), attributes, span)

    def graph_attribute(self, span: Span, attribute: tree.Attribute) -> tree.Defaults:
        return tree.Defaults("graph", (attribute,), span)

    def node_statement(
        self, span: Span, end: tree.End, attributes: Attributes = ()
    ) -> tree.DotStatement:
        if isinstance(end, tree.Subgraph):  # Graphviz gives attributes after one no meaning
            return end
        nodes = end.nodes if isinstance(end, tree.NodeList) else (end,)
        return tree.NodeStatement(nodes, attributes, span)

    def edge_statement(self, span: Span, *parts: Any) -> tree.EdgeStatement:
        """`parts` alternates ends and edge operators, and may finish with attributes."""
        attributes = () if len(parts) % 2 else parts[-1]
        if self.directed is None:
            self.directed = parts[1].text == "->"
        for operator in parts[1:-1:2]:
            if (operator.text == "->") != self.directed:
                self.report(wrong_operator(self.directed, self._span(operator)))
        return new(tree.EdgeStatement, (parts[::2], self.directed, attributes, span))

    def node_list(self, span: Span, *nodes: tree.NodeId) -> tree.NodeList:
        return tree.NodeList(nodes, span)

    def node(self, span: Span, name: Token, *ports: Token) -> tree.NodeId:
        port = DotText(":".join(map(dot_text, ports))) if ports else None
        return new(tree.NodeId, (dot_text(name), port, span))

    def subgraph(self, span: Span, *parts: Any) -> tree.Subgraph:
        if parts and isinstance(parts[0], str | None):
            return tree.Subgraph(parts[0], parts[1:], span)
        return tree.Subgraph(None, parts, span)

    def subgraph_name(self, span: Span, name: Token | None = None) -> str | None:
        return dot_text(name) if name else None

    def attributes(self, span: Span, *attributes: tree.Attribute) -> Attributes:
        return attributes

    def attribute(self, span: Span, name: Token, value: Token | values.Parameter) -> tree.Attribute:
        meaning = dot_text(value) if isinstance(value, Token) else value
        return new(tree.Attribute, (dot_text(name), meaning, span))

    def joined(self, span: Span, *strings: Token) -> Token:
        return Token("NAME", "".join(map(dot_text, strings)), span.start, span.end)

    # Commands

    def command(
        self, span: Span, word: Token, *arguments: values.Value | values.Assignment | Token
    ) -> values.Command:
        plain: list[values.Value] = []
        options, aliases = [], []
        for argument in arguments:
            if isinstance(argument, values.Assignment):
                options.append(argument)
            elif isinstance(argument, Token):
                aliases.append(self.word(self._span(argument), argument))
            else:
                plain.append(argument)
        if len(aliases) > 1:
            self.report(CdotError("a command takes only one `as NAME`", aliases[1].span))
        alias = aliases[0] if aliases else None
        head = self.word(self._span(word), word)
        return values.Command(head, tuple(plain), tuple(options), alias, span)

    def assignment(self, span: Span, name: Token, value: values.Value) -> values.Assignment:
        text = literals.command_text(name.text) if name.kind == "STRING" else name.text
        return values.Assignment(text, value, span)

    def keyed(self, span: Span, key: values.Expression, value: values.Value) -> values.Assignment:
        return values.Assignment(key.span.text, value, span, key)

    def alias(self, span: Span, name: Token) -> Token:
        return name

    def number(self, span: Span, token: Token) -> values.Number:
        return values.Number(self._number(token.text, span), span)

    def word(self, span: Span, token: Token) -> values.Word:
        return values.Word(token.text, span)

    def string(self, span: Span, token: Token) -> values.String:
        return values.String(literals.command_text(token.text), span)

    def markup(self, span: Span, token: Token) -> values.Markup:
        return values.Markup(token.text[1:-1], span)

    def block(self, span: Span, token: Token) -> values.Block:
        return values.Block(literals.block_text(token.text), span)

    def range(self, span: Span, token: Token) -> values.Range:
        first, last = (int(self._number(end.strip(), span)) for end in token.text.split(".."))
        return values.Range(first, last, span)

    def parameter(self, span: Span, token: Token) -> values.Parameter:
        return values.Parameter(token.text[1:], span)

    def items(self, span: Span, *items: values.Value | values.Assignment) -> values.Items:
        return values.Items(items, span)

    def expression(self, span: Span, term: Term) -> values.Expression:
        return values.Expression(self._bounded(term, span), span)

    def template(self, span: Span, *parts: Token | values.Field) -> values.Template:
        quote = self.source.text[span.end - 1]
        pieces = (
            literals.template_text(part.text, quote) if isinstance(part, Token) else part
            for part in parts
        )
        return values.Template(tuple(pieces), span)

    def field(self, span: Span, term: Term, spec: Token | None = None) -> values.Field:
        return values.Field(self._bounded(term, span), spec.text[1:] if spec else "")

    # Expressions

    def conditional(self, span: Span, then: Term, condition: Term, otherwise: Term) -> Term:
        return Operation("if", (condition, then, otherwise), span)

    def binary(self, span: Span, left: Term, operator: Token, right: Term) -> Term:
        return Operation(operator.text, (left, right), span)

    def unary(self, span: Span, operator: Token, operand: Term) -> Term:
        return operand if operator.text == "+" else Operation(operator.text, (operand,), span)

    def comparison(self, span: Span, *parts: Any) -> Term:
        """`parts` alternates operands and comparators. `a < b < c` becomes `a < b and b < c`."""
        whole = Operation(parts[1], (parts[0], parts[2]), span)
        for left, comparator, right in zip(parts[2::2], parts[3::2], parts[4::2], strict=False):
            whole = Operation("and", (whole, Operation(comparator, (left, right), span)), span)
        return whole

    def comparator(self, span: Span, *words: Token) -> str:
        return " ".join(word.text for word in words)

    def constant(self, span: Span, token: Token) -> Term:
        if token.kind == "NUMBER":
            return values.Constant(self._number(token.text, span), span)
        if token.kind == "STRING":
            return values.Constant(literals.expression_text(token.text), span)
        return values.Constant(token.text.lower() == "true", span)

    def name(self, span: Span, token: Token) -> Term:
        backticked = token.kind == "COLUMN"
        return values.Name(token.text[1:-1] if backticked else token.text, backticked, span)

    def call(self, span: Span, function: Token, *arguments: Term) -> Term:
        return values.Call(function.text, arguments, span)

    def sequence(self, span: Span, *items: Term) -> Term:
        return Operation("list", items, span)

    def _span(self, token: Token) -> Span:
        return Span(self.source, token.start, token.end)

    def _number(self, spelling: str, span: Span) -> int | float:
        value = literals.number_value(spelling)
        if value is None:
            self.report(CdotError("this number is too large", span, ["if it is an id, quote it"]))
            return 0
        return value

    def _bounded(self, term: Term, span: Span) -> Term:
        """Return `term`, or report it if it is too deep or too large to walk recursively."""
        level = [term]
        for _ in range(limits.NESTING):
            level = [part for whole in level for part in _parts(whole)]
            if not level:
                return term
            if len(level) > 4 * (span.end - span.start):  # each `a < b < c` doubles its middle
                break
        hint = "each operator of a chain is a level; `x in [a, b, …]` replaces a long `or`"
        message = f"this expression is too deeply nested; the limit is {limits.NESTING} levels"
        self.report(CdotError(message, span, [hint]))
        return values.Constant(0, span)


def _parts(term: Term) -> Sequence[Term]:
    if isinstance(term, Operation):
        return term.operands
    return term.arguments if isinstance(term, values.Call) else ()
