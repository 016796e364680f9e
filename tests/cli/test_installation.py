"""Install the package as users do, and run it far from the source. Its dependencies are borrowed."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from support import ROOT

SOURCE = ("despite_runner", "conf", "tasks", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


def call(*command, cwd=None):
    done = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_of_source(folder):
    folder.mkdir()
    for name in SOURCE:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


def as_wheel(source):
    # Through the source distribution, so that it is tested too.
    call(sys.executable, "-m", "build", "--no-isolation", source)
    return next(source.glob("dist/*.whl"))


def as_git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        call("git", *command, cwd=source)
    return f"git+{source.as_uri()}"


def new_environment(folder):
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    # A path in a .pth file does not bring that folder's own .pth files, so the editable install stays out.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"


@pytest.mark.parametrize("packaged", [as_wheel, as_git_url])
def test_an_installation_runs_from_another_folder(tmp_path, server, packaged):
    source, scripts = copy_of_source(tmp_path / "source"), new_environment(tmp_path / "venv")
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    call(scripts / "python", "-m", "pip", "install", *options, packaged(source))
    shutil.rmtree(source)
    (work := tmp_path / "work").mkdir()
    location = call(scripts / "python", "-c", "import despite_runner; print(despite_runner.__file__)", cwd=work)
    assert location.startswith(str(tmp_path / "venv"))
    overrides = ["model=qwen3", f"model.api_base={server.url}", "noise=both", "level=16"]
    call(scripts / "despite-runner", *overrides, cwd=work)
    (metrics,) = work.glob("outputs/*/*/metrics.json")
    assert json.loads(metrics.read_text())["n_episodes"] == len(server.requests) == 8
    assert {path.name for path in work.iterdir()} == {"cache", "mlruns", "outputs"}
