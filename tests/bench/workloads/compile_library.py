"""Parses, walks and compiles part of Python's own library: many small objects under many different stacks."""
import ast
import collections
import pathlib

kinds: collections.Counter[str] = collections.Counter()
for path in sorted(pathlib.Path(ast.__file__).parent.glob("*.py"))[:110]:
    tree = ast.parse(path.read_bytes())
    kinds.update(type(node).__name__ for node in ast.walk(tree))
    kinds["constants"] += len(compile(tree, path.name, "exec").co_consts)
print(kinds.most_common(10))
