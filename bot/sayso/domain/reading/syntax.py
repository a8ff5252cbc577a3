"""Inspects Python syntax trees. Nothing here knows about gates."""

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
        given = self.tree.args
        positional = [*given.posonlyargs, *given.args][self.bound :]
        if isinstance(argument, int):
            return positional[argument] if argument < len(positional) else given.vararg
        return next((p for p in [*positional, *given.kwonlyargs] if p.arg == argument), None)

    def constants(self, node: ast.expr) -> list[Any]:
        """Returns the literal that `node` is, or those that it lists. Some may be UNKNOWN."""
        match node:
            case ast.Constant(value=value):
                return [value]
            case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts):
                return [each for part in parts for each in self.constants(part)]
            case ast.Dict(keys=keys):
                return [each for key in keys if key for each in self.constants(key)]
        found = self.resolve(node)
        items = found if isinstance(found, list | tuple | set | frozenset | dict) else [found]
        return [each if isinstance(each, str | int | float | None) else UNKNOWN for each in items]


@dataclass(frozen=True)
class Builtin:
    """Stands for a class, or a library's function, that is known only by its name."""

    name: str


def parse(source: str) -> ast.Module:
    """Returns a tree in which `parent` works."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for child in ast.iter_child_nodes(node):
            vars(child)["parent"] = node
    return tree


def parent(node: ast.AST) -> Any:
    return vars(node).get("parent")


def ancestry(node: ast.AST) -> Iterator[tuple[Any, Any]]:
    """Yields each child with its parent, from `node` up to the function that it is in."""
    while (above := parent(node)) is not None:
        yield node, above
        if isinstance(above, Definition):
            return
        node = above


def enclosing_function(node: ast.AST) -> Definition | None:
    return next((above for _, above in ancestry(node) if isinstance(above, Definition)), None)


def callee_name(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def only_logs(statement: ast.AST) -> bool:
    match statement:
        case ast.Expr(value=ast.Call() as call):
            return callee_name(call) in _LOG_METHODS
    return isinstance(statement, ast.Pass)


def is_shared(name: ast.Name) -> bool:
    """Returns whether the name is declared `global` or `nonlocal`."""
    declarations = ast.walk(enclosing_function(name) or name)
    return any(
        isinstance(d, ast.Global | ast.Nonlocal) and name.id in d.names for d in declarations
    )


def is_replaced_if_false(name: ast.Name) -> bool:
    """Returns whether this read is the one in `if not name: name = ...`, or its like."""
    for child, above in ancestry(name):
        if isinstance(above, ast.If) and child is above.test:
            return any(_assigns(each, name.id) for each in [*above.body, *above.orelse])
        if isinstance(above, ast.IfExp) and child is above.test:
            branches = (above.body, above.orelse)
            return any(getattr(each, "id", None) == name.id for each in branches)
    return False


def is_assigned_once(name: ast.Name) -> bool:
    """Returns whether this assignment is the only source of the name's value in its function."""
    parts = list(ast.walk(enclosing_function(name) or name))
    is_parameter = any(isinstance(part, ast.arg) and part.arg == name.id for part in parts)
    stores = [part for part in parts if isinstance(part, ast.Name) and _assigns(part, name.id)]
    return stores == [name] and not is_parameter and not is_shared(name)


def reads_in(nodes: Sequence[ast.AST], name: str) -> tuple[list[ast.Name], bool]:
    """Returns where `name` is read until it is assigned again, and whether it survives them all."""
    reads: list[ast.Name] = []
    for node in nodes:
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load):
            reads.append(node)
        if isinstance(node, Definition) and name in (each.arg for each in node.args.args):
            continue
        for field, child in ast.iter_fields(node):
            children = child if isinstance(child, list) else [child]
            reads += reads_in([c for c in children if isinstance(c, ast.AST)], name)[0]
            header = field in ("test", "target") and isinstance(node, ast.If | ast.While | ast.For)
            if header and _assigns(child, name):
                return reads, False  # as in `if name := ...` and `for name in ...`
        leaves = isinstance(node, ast.Return | ast.Raise | ast.Continue | ast.Break)
        if leaves or (isinstance(node, ast.Assign | ast.AnnAssign) and _assigns(node, name)):
            return reads, False
    return reads, True


def reads_after(start: ast.AST, name: str) -> list[ast.Name]:
    """Returns the reads of `name` that an assignment at `start` can reach."""
    reads: list[ast.Name] = []
    for child, above in ancestry(start):
        later, survives = reads_in(_following(child, above), name)
        reads += later
        if isinstance(above, ast.While) and child in above.body:
            reads += reads_in([above.test], name)[0]
        jumps = any(isinstance(each, ast.Break | ast.Continue) for each in _following(child, above))
        if not survives and not jumps:
            break
    return reads


def _following(child: ast.AST, above: ast.AST) -> list[ast.AST]:
    """Returns the parts of `above` that can run after `child`."""
    if isinstance(above, ast.If | ast.While | ast.IfExp) and child is above.test:
        # Each branch is wrapped, so that a `return` in one does not hide the other.
        return [ast.If(ast.Constant(True), listed(above.body), listed(above.orelse))]
    if isinstance(above, _COMPREHENSIONS):
        return [each for each in ast.iter_child_nodes(above) if each is not child]
    if isinstance(above, ast.comprehension) and child not in above.ifs:
        return list(above.ifs)
    for field, block in ast.iter_fields(above):
        if isinstance(block, list) and child in block:
            rest = block[block.index(child) + 1 :]
            if isinstance(above, ast.Try) and field == "body":
                rest += [*above.orelse, *above.finalbody]
            return [] if isinstance(child, ast.match_case | ast.ExceptHandler) else rest
    if isinstance(above, ast.For | ast.AsyncFor):
        return [ast.If(ast.Constant(True), above.body, above.orelse)]
    if isinstance(above, ast.match_case):
        return [*filter(None, [above.guard]), *above.body]
    if isinstance(above, ast.Match):
        return list(above.cases)
    return []


def listed(branch: Any) -> list[Any]:
    return branch if isinstance(branch, list) else [branch]


def _assigns(node: ast.AST | None, name: str) -> bool:
    return node is not None and any(
        isinstance(each, ast.Name) and each.id == name and isinstance(each.ctx, ast.Store)
        for each in ast.walk(node)
    )
