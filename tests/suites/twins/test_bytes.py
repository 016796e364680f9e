"""A seed and a generator version give the same bytes for good. Never change a digest here: add a version."""

import hashlib

import pytest
from support import in_process
from twins import twins_at

VERSION_1 = {
    ("pddl", 1, None): "c7f5c089ba78be40",
    ("pddl", 2, 8): "2819475d97e1e895",
    ("pddl", 3, None): "c6cbfeec325f3547",
    ("pddl", 4, 8): "36073077bd294a92",
    ("household", 1, None): "2299bad779b01dd4",
    ("household", 2, 8): "1d416d9b1e9c998a",
    ("household", 3, None): "34fd37995866501f",
    ("household", 4, 8): "d17f95d40b30ebc9",
}


def files_in(path):
    folder = path if path.is_dir() else path.parent
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("recipe", VERSION_1, ids=str)
def test_version_1_never_changes(recipe):
    content = repr(sorted(files_in(twins_at(*recipe)).items()))
    assert hashlib.sha256(content.encode()).hexdigest()[:16] == VERSION_1[recipe]


@pytest.mark.parametrize("suite", ["pddl", "household"])
def test_another_process_with_two_workers_writes_the_same_first_pairs(suite, tmp_path):
    options = ["--suite", suite, "--pairs", 21, "--difficulty", 1, "--seed", 5, "--n-jobs", 2, "--out", "out"]
    ended = in_process(tmp_path, "tasks", "generate", *options, PYTHONHASHSEED="12345", LC_ALL="C")
    assert ended.returncode == 0, ended.stderr
    fewer, more = files_in(tmp_path / "out"), files_in(twins_at(suite, 1))
    assert len(fewer) == {"pddl": 210, "household": 43}[suite]
    assert all(more[name].startswith(content) for name, content in fewer.items())
