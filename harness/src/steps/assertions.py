"""Given `FILE LINE...`, prints each of those lines at which the function asserts nothing."""

import ast
import sys

CHECKING_CALLS = ("assert", "expect", "raises", "should", "execute_steps")


def can_be_false(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp):
        return (all if isinstance(test.op, ast.Or) else any)(map(can_be_false, test.values))
    if isinstance(test, ast.Compare) and ast.dump(test.left) == ast.dump(test.comparators[0]):
        return False
    if isinstance(test, ast.Tuple):
        return False
    return any(isinstance(node, ast.Name) for node in ast.walk(test))


def asserts(function: ast.AST, helpers: "dict[str, ast.AST]") -> bool:
    for node in ast.walk(function):
        if isinstance(node, ast.Assert) and can_be_false(node.test):
            return True
        if isinstance(node, (ast.If, ast.Try)) and any(isinstance(inner, ast.Raise) for inner in ast.walk(node)):
            return True
        if isinstance(node, ast.Call):
            name = getattr(node.func, "attr", getattr(node.func, "id", ""))
            if name in helpers:
                if asserts(helpers[name], {other: body for other, body in helpers.items() if other != name}):
                    return True
            elif any(word in name.lower() for word in CHECKING_CALLS):
                return True
    return False


def main(path: str, lines: "list[int]") -> None:
    with open(path, encoding="utf-8") as file:
        nodes = ast.walk(ast.parse(file.read()))
    functions = [node for node in nodes if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
    helpers: "dict[str, ast.AST]" = {function.name: function for function in functions}
    for line in lines:
        around = [f for f in functions if min(n.lineno for n in [f, *f.decorator_list]) <= line <= (f.end_lineno or 0)]
        if not any(asserts(function, helpers) for function in around):
            print(line)


main(sys.argv[1], [int(line) for line in sys.argv[2:]])
