import os
import subprocess
import sys

import pytest
from server import completion, failure

KEY = "sk-marked-4417-never-written"
WATCH = """
import runpy, sys

def note(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        address = arguments[:2] if "get" in event else arguments[1]
        with open("traffic.txt", "a") as file:
            print(*address[:2], file=file)

sys.addaudithook(note)
runpy.run_module("despite_runner", run_name="__main__")
"""


def test_a_key_is_written_nowhere_and_only_the_endpoint_is_called(server, tmp_path):
    """In an environment without pytest's and CI's variables, under which MLflow would keep quiet by itself."""
    (tmp_path / ".env").write_text(f'# mine\r\nexport LAB_PASS="{KEY}"\r\n', encoding="utf-16")
    server.script(failure(500, f"bad {KEY}"), completion(f"Your key is {KEY}"))
    keys = ["-m", *server.overrides, "model.api_key_env=LAB_PASS", "model.max_retries=0", "limit=1", "seed=1,2"]
    bare = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", WATCH, *keys], cwd=tmp_path, env=bare, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not [text for text in (*written, (done.stdout + done.stderr).encode()) if KEY.encode() in text]
    assert any(b"Your key is <LAB_PASS>" in text for text in written)
    assert set((tmp_path / "traffic.txt").read_text().splitlines()) == {f"127.0.0.1 {server.server_port}"}


@pytest.mark.parametrize(
    "override",
    [
        "model.api_key=sk-typed-in-1234567",
        "model.api_key_env=sk-typed-in-1234567",
        "model.extra_body.api_key=sk-typed-in-1234567",
        "model.api_base=http://me:sk-typed-in-1234567@127.0.0.1:1/v1",
        "model.system_prompt=${oc.env:SOME_API_KEY}",
    ],
)
def test_a_key_in_the_config_is_refused_before_anything_is_written(command, server, tmp_path, monkeypatch, override):
    monkeypatch.setenv("SOME_API_KEY", KEY)
    ended = command(*server.overrides, override)
    assert (ended.status, "sk-" in ended.err, list(tmp_path.iterdir())) == (2, False, [])


@pytest.mark.parametrize("text", [f"A=1\n\n{KEY}\n", f'A=1\n\nB="{KEY}\n', f"A=1\n\nA={KEY}"])
def test_a_broken_env_file_is_named_by_line_and_not_quoted(command, tmp_path, text):
    (tmp_path / ".env").write_text(text)
    ended = command("--help")
    assert (ended.status, ".env: line 3" in ended.err, KEY in ended.err) == (2, True, False)
