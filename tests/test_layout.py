"""Rules of the layout that import-linter cannot hold."""

import ast
from collections import defaultdict

from support import ROOT


def test_a_class_name_has_one_meaning():
    files = defaultdict(list)
    for path in (ROOT / "despite_runner").rglob("*.py"):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.ClassDef):
                files[node.name].append(path.name)
    assert len(files) > 100
    assert {name: found for name, found in files.items() if len(found) > 1} == {}
