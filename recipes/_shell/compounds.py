"""Reads groups, conditions, loops and functions. Most command lines have none."""

from __future__ import annotations

from recipes._shell.nodes import Command, Compound, Pipeline, Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._shell.grammar import Parser


def read(parser: Parser, opener: str) -> Compound:
    """The compound command whose opener comes next."""
    node = Compound(opener, parser.base + parser.at)
    if parser.text.startswith("((", parser.at) and (inside := parser.arithmetic()):
        node.kind, node.words = "((", [inside]
    else:
        parser.at += len(opener)
        _READERS[opener](parser, node)
    return node


def function_after(parser: Parser, header: Command) -> Compound:
    """The function whose name was read as a command, and whose `()` comes next."""
    if len(header.children()) != 1 or not header.words:
        raise parser.error("( is out of place")
    node = Compound("function", header.start)
    node.name = header.words[0].literal or ""
    if not _empty_brackets(parser):
        raise parser.error("( is out of place")
    _function_body(parser, node)
    return node


def _group(parser: Parser, node: Compound) -> None:
    node.bodies.append(parser.body(")" if node.kind == "(" else "}")[0])


def _if(parser: Parser, node: Compound) -> None:
    closer = "elif"
    while closer == "elif":
        node.bodies.append(parser.body("then")[0])
        body, closer = parser.body("elif", "else", "fi")
        node.bodies.append(body)
    if closer == "else":
        node.bodies.append(parser.body("fi")[0])


def _while(parser: Parser, node: Compound) -> None:
    node.bodies += [parser.body("do")[0], parser.body("done")[0]]


def _for(parser: Parser, node: Compound) -> None:
    parser.skip_blanks()
    if parser.text.startswith("((", parser.at) and (inside := parser.arithmetic()):
        node.words.append(inside)
    else:
        node.name = parser.needed_word().literal or ""
        parser.skip_lines()
    listed = parser.keyword("in")
    parser.skip_blanks()
    while listed and parser.peek() not in ";\n":
        node.words.append(parser.needed_word())
        parser.skip_blanks()
    parser.take(";")
    parser.skip_lines()
    braces = parser.keyword("{")
    if not (braces or parser.keyword("do")):
        raise parser.error("do is missing")
    node.bodies.append(parser.body("}" if braces else "done")[0])


def _case(parser: Parser, node: Compound) -> None:
    node.words.append(parser.needed_word())
    parser.skip_lines()
    if not parser.keyword("in"):
        raise parser.error("in is missing")
    parser.skip_lines()
    while not parser.keyword("esac"):
        parser.take("(")
        node.words.append(parser.needed_word())
        while parser.keyword("|"):
            node.words.append(parser.needed_word())
        if not parser.take(")"):
            raise parser.error(") is missing")
        body, closer = parser.body(";;", "esac")
        node.bodies.append(body)
        if closer == "esac":
            return
        parser.take("&")
        parser.skip_lines()


def _test(parser: Parser, node: Compound) -> None:
    while not parser.keyword("]]"):
        if not parser.peek():
            raise parser.error("]] is missing")
        word = parser.word()
        if word.parts:
            node.words.append(word)
        else:
            parser.at += 1
            # In a regular expression, a # after a bracket or a bar starts no comment.
            parser.at += parser.text.startswith(("(#", "|#"), parser.at - 1)


def _function(parser: Parser, node: Compound) -> None:
    node.name = parser.needed_word().literal or ""
    _empty_brackets(parser)
    _function_body(parser, node)


def _empty_brackets(parser: Parser) -> bool:
    start = parser.at
    found = parser.keyword("(") and parser.keyword(")")
    if not found:
        parser.at = start
    return found


def _function_body(parser: Parser, node: Compound) -> None:
    parser.skip_lines()
    parser.descend()
    body = parser.command(parser.token())
    parser.depth -= 1
    node.bodies.append(Script([Pipeline([body], [])]))
    node.end = body.end


_READERS = {
    "(": _group,
    "{": _group,
    "[[": _test,
    "if": _if,
    "while": _while,
    "until": _while,
    "for": _for,
    "select": _for,
    "case": _case,
    "function": _function,
}
