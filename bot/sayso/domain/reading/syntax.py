"""Inspects Python syntax trees. Nothing here knows about gates.

The rest of this package uses it to follow the result of an `interrupt()` through a graph's source.
A node here is a node of a syntax tree, and not of a graph.

It answers three kinds of question: what is around a node (`parent`, `ancestry`), what a name refers
to (`Function`), and which later reads of a name get the value that it is given (`reads_after`).
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)

UNKNOWN: Any = object()
"""What an expression resolves to when only running the code would tell."""

_LOG_METHODS = {"print", "pprint", "debug", "info", "warning", "error", "exception", "log"}


@dataclass(frozen=True)
class Function:
    """Describes a function whose source can be read."""

    tree: Definition
    resolve: Callable[[ast.expr], Any]
    """Returns what a name means there: a Function, a Builtin, a constant, or UNKNOWN."""
    bound: int = 0
    """How many leading parameters already have a value, such as `self`."""

    def parameter(self, argument: int | str) -> ast.arg | None:
        """Returns the parameter that receives the argument with this index or keyword."""
        signature = self.tree.args
        positional = [*signature.posonlyargs, *signature.args][self.bound :]
        if isinstance(argument, int):
            return positional[argument] if argument < len(positional) else signature.vararg
        for parameter in [*positional, *signature.kwonlyargs]:
            if parameter.arg == argument:
                return parameter
        return None

    def constants(self, node: ast.expr) -> list[Any]:
        """Returns the literal that `node` is, or those that it lists. Some may be UNKNOWN."""
        match node:
            case ast.Constant(value=value):
                return [value]
            case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts):
                return [literal for part in parts for literal in self.constants(part)]
            case ast.Dict(keys=keys):
                return [literal for key in keys if key for literal in self.constants(key)]
        resolved = self.resolve(node)
        is_collection = isinstance(resolved, list | tuple | set | frozenset | dict)
        items = resolved if is_collection else [resolved]
        return [item if isinstance(item, str | int | float | None) else UNKNOWN for item in items]


@dataclass(frozen=True)
class Builtin:
    """Stands for a class, or a library's function, that is known only by its name."""

    name: str


def parse(source: str) -> ast.Module:
    """Returns the syntax tree, with each node linked to its parent so that `parent` works."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for child in ast.iter_child_nodes(node):
            vars(child)["parent"] = node
    return tree


def parent(node: ast.AST) -> Any:
    return vars(node).get("parent")


def ancestry(node: ast.AST) -> Iterator[tuple[Any, Any]]:
    """Yields each child with its parent, from `node` up to the function that it is in."""
    while parent(node) is not None:
        yield node, parent(node)
        node = parent(node)
        if isinstance(node, Definition):
            return


def enclosing_function(node: ast.AST) -> Definition | None:
    for _, outer in ancestry(node):
        if isinstance(outer, Definition):
            return outer
    return None


def callee_name(call: ast.Call) -> str:
    """Returns "send" for both `send()` and `mail.send()`, and "" if what is called has no name."""
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def only_logs(statement: ast.AST) -> bool:
    """Returns whether the statement is `pass`, a `print` or a call of a logger."""
    match statement:
        case ast.Expr(value=ast.Call() as call):
            return callee_name(call) in _LOG_METHODS
    return isinstance(statement, ast.Pass)


def is_shared(name: ast.Name) -> bool:
    """Returns whether the name is declared `global` or `nonlocal`."""
    parts = ast.walk(enclosing_function(name) or name)
    return any(
        isinstance(part, ast.Global | ast.Nonlocal) and name.id in part.names for part in parts
    )


def is_replaced_if_false(name: ast.Name) -> bool:
    """Returns whether this read is the one in `if not name: name = ...`, or its like."""
    for child, outer in ancestry(name):
        if isinstance(outer, ast.If) and child is outer.test:
            return any(_assigns(statement, name.id) for statement in [*outer.body, *outer.orelse])
        if isinstance(outer, ast.IfExp) and child is outer.test:
            branches = (outer.body, outer.orelse)
            return any(getattr(branch, "id", None) == name.id for branch in branches)
    return False


def is_assigned_once(name: ast.Name) -> bool:
    """Returns whether this assignment is the only source of the name's value in its function."""
    parts = list(ast.walk(enclosing_function(name) or name))
    is_parameter = any(isinstance(part, ast.arg) and part.arg == name.id for part in parts)
    stores = [part for part in parts if isinstance(part, ast.Name) and _assigns(part, name.id)]
    return stores == [name] and not is_parameter and not is_shared(name)


def reads_in(nodes: Sequence[ast.AST], name: str) -> list[ast.Name]:
    """Returns where these nodes read `name`, until it is assigned again."""
    reads, _ = _scan(nodes, name)
    return reads


def _scan(nodes: Sequence[ast.AST], name: str) -> tuple[list[ast.Name], bool]:
    """Returns the reads of `name`, and whether its value survives to the code after the nodes."""
    reads: list[ast.Name] = []
    for node in nodes:
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load):
            reads.append(node)
        if isinstance(node, Definition) and _has_parameter(node, name):
            continue  # in there, the name means the parameter
        has_a_header = isinstance(node, ast.If | ast.While | ast.For)
        for field, content in ast.iter_fields(node):
            children = [child for child in listed(content) if isinstance(child, ast.AST)]
            # An inner block may not run, so the value survives whatever that block assigns.
            inner_reads, _ = _scan(children, name)
            reads += inner_reads
            if has_a_header and field in ("test", "target") and _assigns(content, name):
                return reads, False  # as in `if name := ...` and `for name in ...`
        if isinstance(node, ast.Return | ast.Raise | ast.Continue | ast.Break):
            return reads, False
        if isinstance(node, ast.Assign | ast.AnnAssign) and _assigns(node, name):
            return reads, False
    return reads, True


def _has_parameter(function: Definition, name: str) -> bool:
    return any(parameter.arg == name for parameter in function.args.args)


def reads_after(start: ast.AST, name: str) -> list[ast.Name]:
    """Returns the reads of `name` that an assignment at `start` can reach.

    It looks at the rest of the assignment's block, then at the rest of the block around that, and
    so on outwards, until the name is sure to have another value.
    """
    reads: list[ast.Name] = []
    for child, outer in ancestry(start):
        following = _following(child, outer)
        later_reads, survives = _scan(following, name)
        reads += later_reads
        if isinstance(outer, ast.While) and child in outer.body:
            reads += reads_in([outer.test], name)
        # After a `break` or `continue`, the value still reaches the code beyond the loop.
        jumps = any(isinstance(node, ast.Break | ast.Continue) for node in following)
        if not survives and not jumps:
            break
    return reads


def _following(child: ast.AST, outer: ast.AST) -> list[ast.AST]:
    """Returns the parts of `outer` that can run after `child`."""
    if isinstance(outer, ast.If | ast.While | ast.IfExp) and child is outer.test:
        return [_as_alternatives(listed(outer.body), listed(outer.orelse))]
    if isinstance(outer, _COMPREHENSIONS):
        return [part for part in ast.iter_child_nodes(outer) if part is not child]
    if isinstance(outer, ast.comprehension) and child not in outer.ifs:
        return list(outer.ifs)
    for field, block in ast.iter_fields(outer):
        if isinstance(block, list) and child in block:
            if isinstance(child, ast.match_case | ast.ExceptHandler):
                return []  # the others in its list are alternatives to it
            rest = block[block.index(child) + 1 :]
            if isinstance(outer, ast.Try) and field == "body":
                rest += [*outer.orelse, *outer.finalbody]
            return rest
    if isinstance(outer, ast.For | ast.AsyncFor):
        return [_as_alternatives(outer.body, outer.orelse)]
    if isinstance(outer, ast.match_case):
        return [outer.guard, *outer.body] if outer.guard else list(outer.body)
    if isinstance(outer, ast.Match):
        return list(outer.cases)
    return []


def _as_alternatives(body: list[ast.stmt], orelse: list[ast.stmt]) -> ast.If:
    """Wraps two blocks in an `if`, so that to `_scan` a `return` in one does not hide the other."""
    return ast.If(ast.Constant(True), body, orelse)


def listed(branch: Any) -> list[Any]:
    """Returns a body as a list. That of a lambda or a conditional expression is a single node."""
    return branch if isinstance(branch, list) else [branch]


def _assigns(node: ast.AST | None, name: str) -> bool:
    return node is not None and any(
        isinstance(part, ast.Name) and part.id == name and isinstance(part.ctx, ast.Store)
        for part in ast.walk(node)
    )
