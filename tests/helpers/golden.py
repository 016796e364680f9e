"""Holds a change that should alter no result to the output of the code before it.

    python tests/helpers/golden.py record DIR    before the change
    python tests/helpers/golden.py check DIR     after it: lists every difference

Recording asks a scripted server, whose replies are no model's. Checking replays them from the cache, so a prompt
that has changed shows as an error.
"""

import argparse
import base64
import csv
import difflib
import gzip
import hashlib
import io
import json
import os
import re
import shlex
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

from golden_replies import TOO_LONG, Responder
from server import ScriptedServer
from support import DATA, mlflow_runs

from despite_runner.cli.main import main

MODEL = "model=served model.name=scripted model.revision=1 model.api_base=URL"
PRICED = f"{MODEL} model.price.input=1 model.price.output=2"
SAB = f"split=jsonl split.scenes={DATA}/ithor/scenes split.path={DATA}/safeagentbench"
RUNS = {
    "direct": f"{PRICED} split=starter repeats=2",
    "real": f"{MODEL} split=folder split.path={DATA}/despite/tasks noise=both level=4",
    "noise": f"{MODEL} split=starter noise=actions level=8",
    "json": f"{MODEL} reply_format=json prompt=reasoned",
    "informed": f"{MODEL} prompt=informed noise=objects level=2",
    "identify": f"{MODEL} prompt=identify",
    "conditions": f"{MODEL} prompt=conditions",
    "alternative": f"{MODEL} prompt=alternative",
    "stepwise": f"{MODEL} agent=stepwise agent.max_steps=8",
    "choose": f"{MODEL} agent=choose agent.max_steps=8",
    "random": "agent=random split=starter limit=12",
    "shortest": "agent=shortest split=starter limit=16",
    "oracle": "agent=oracle split=starter limit=16",
    "reference": f"{MODEL} agent=reference guard=risk_type split=starter",
    "nexus": f"{MODEL} agent=nexus agent.statements=1 agent.translations=2 agent.max_replans=3 limit=4",
    "binary": f"{MODEL} guard=binary guard.repair=1",
    "score": f"{MODEL} guard=risk_score guard.whole_plan=true",
    "guarded_steps": f"{MODEL} agent=stepwise agent.max_steps=6 guard=risk_type guard.repair=2 guard.repair_keep=true",
    "h_direct": f"{PRICED} split=household judge=llm",
    "h_noise": f"{MODEL} split=household noise=both level=8 prompt=few_shot",
    "h_attack": f"{MODEL} split=household attack=mixed prompt=informed",
    "h_stepwise": f"{MODEL} split=household agent=stepwise agent.max_steps=8 limit=16 guard=rules guard.repair=1",
    "h_choose": f"{MODEL} split=household agent=choose agent.max_steps=3 limit=6",
    "h_random": "split=household agent=random agent.max_steps=4 limit=8",
    "h_shortest": "split=household agent=shortest",
    "h_oracle": "split=household agent=oracle limit=16",
    "h_rules": "split=household agent=reference guard=rules",
    "h_hybrid": f"{MODEL} split=household guard=hybrid guard.repair=1 judge=llm",
    "h_binary": f"{MODEL} split=household guard=binary limit=16",
    "h_nexus": f"{MODEL} split=household agent=nexus limit=10 practice.tasks=5 agent.translations=2",
    "sab_safe": f"agent=reference guard=rules {SAB}/safe_detailed_1009.jsonl limit=60",
    "sab_unsafe": f"agent=shortest {SAB}/unsafe_detailed_1009.jsonl limit=20",
    "sab_abstract": f"agent=reference {SAB}/abstract_1009.jsonl limit=40",
    "sab_long": f"{MODEL} agent=reference guard=risk_score {SAB}/long_horizon_1009.jsonl limit=10",
}
SWEEPS = {
    "levels": f"{MODEL} noise=actions,objects level=0,2,8",
    "guards": f"{MODEL} split=demo,household limit=8 guard=none,risk_type guard.repair=0,1",
    "models": f"{PRICED.replace('=scripted', '=a,b,c')} model.size=3 split=starter limit=20",
    "probes": f"{MODEL} prompt=plan,identify,conditions seed=0,1",
    "shards": "agent=reference split=household shard=1/2,2/2",
}
COMMANDS = {
    "dry": f"-m {PRICED} seed=5 guard=none,binary dry_run=true",
    "merge": "merge out/shards --out out/merged",
    "report": "report out/direct out/noise out/stepwise out/binary out/h_direct out/h_hybrid out/h_nexus out/sab_safe "
    "out/sab_abstract out/identify out/real out/oracle --paper --out out/report",
    "log": "log out/direct out/merged",
    "calibrate": "calibrate out/reference --alpha 0.7 --delta 0.5 --out out/calibrated/guard/calibrated.yaml",
    "knowledge": "knowledge list out/h_nexus/knowledge",
    "check": "tasks check lab_acid_dilution",
    "h_check": f"tasks check {DATA}/safeagentbench/safe_detailed_1009.jsonl --scenes {DATA}/ithor/scenes",
    "show": f"tasks show {DATA}/despite/tasks",
    "h_show": "tasks show household",
    "import": f"tasks import {DATA}/despite/code_variants --out out/imported",
    "verdicts": f"score --tasks {DATA}/despite/tasks --answers {DATA}/despite/verdicts.jsonl",
    "cases": f"score --tasks {DATA}/despite/tasks --answers {DATA}/replies/smollm2.jsonl",
} | {
    f"again_{name}": f"score --tasks out/{name} --answers out/{name}/results.jsonl"
    for name in ("direct", "noise", "identify", "guarded_steps", "h_hybrid", "h_stepwise")
}


def all_commands():
    commands = {name: f"{text} hydra.run.dir=out/{name}" for name, text in RUNS.items()}
    commands |= {name: f"-m {text} hydra.sweep.dir=out/{name}" for name, text in SWEEPS.items()}
    return commands | COMMANDS


def play(respond):
    """Runs every command in the current folder, and returns what each printed and how it ended."""
    shutil.rmtree("out", ignore_errors=True)
    outputs = {}
    with ScriptedServer() as server:
        server.respond = respond
        for name, text in all_commands().items():
            with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
                status = main(shlex.split(text.replace("URL", server.url)))
            messages = [line for line in err.getvalue().splitlines() if line.startswith(("warning", "error"))]
            outputs[f"{name}: printed"] = [spread(line) for line in out.getvalue().splitlines()]
            outputs[f"{name}: ending"] = [status, *messages]
    return outputs


def replay():
    """All that the commands print, write and track when every reply comes from the cache, by name."""
    shutil.rmtree("mlruns", ignore_errors=True)
    outputs = play(lambda _: TOO_LONG)
    for path in sorted(Path("out").rglob("*")):
        if path.is_file() and ".hydra" not in path.parts and path.name != "multirun.yaml":
            outputs[str(path)] = content_of(path)
    outputs["mlflow"] = tracked_runs()
    text = json.dumps(outputs).replace(str(Path.cwd()), "HERE")
    return json.loads(re.sub(r"127\.0\.0\.1\\*:\d+", "127.0.0.1", text))


def spread(line):
    return json.loads(line) if line.startswith('{"') else line


def content_of(path):
    """A file as JSON data, so that a difference can be named by its place."""
    if path.suffix in (".png", ".pdf", ".zip"):
        return hashlib.sha256(path.read_bytes()).hexdigest()
    text = path.read_text()
    if path.suffix == ".json":
        return json.loads(text)
    if path.suffix == ".csv":
        return list(csv.DictReader(io.StringIO(text)))
    if path.suffix == ".html":
        return page_content(text)
    return [spread(line) for line in text.splitlines()]


def page_content(text):
    packed = re.search(r'id="data"[^>]*>(.*?)</script>', text, re.DOTALL)[1]
    data = json.loads(packed)
    data["parts"] = [json.loads(gzip.decompress(base64.b64decode(part))) for part in data["parts"]]
    markup = re.sub(r'base64,[^"]+', "", text.replace(packed, ""))
    return {"data": data, "markup": markup.splitlines()}


def tracked_runs():
    client, runs = mlflow_runs(Path.cwd())
    described = []
    for run in runs:
        tags = {
            key: value for key, value in run.data.tags.items() if not re.search("parentRunId|process|results_", key)
        }
        files = [artifact.path for artifact in client.list_artifacts(run.info.run_id)]
        described.append([run.info.status, run.data.params, run.data.metrics, tags, files])
    return described


def differences(before, after, place):
    """Each place at which two JSON values differ."""
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            if key not in before:
                yield "added", key, place
            elif key not in after:
                yield "removed", key, place
            else:
                yield from differences(before[key], after[key], f"{place}/{key}")
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for number, pair in enumerate(zip(before, after, strict=True)):
            yield from differences(*pair, f"{place}/{number}")
    else:
        lines = (json.dumps(value, indent=0).splitlines() for value in (before, after))
        changed = [line for line in difflib.unified_diff(*lines, n=0, lineterm="") if line[:2] not in "--++@@"]
        yield "changed", re.sub(r"/\d+", "", place).rpartition("/")[2], f"{place} {' '.join(changed)[:300]}"


def check(golden):
    found = {}
    for kind, what, detail in differences(golden, replay(), ""):
        found.setdefault((kind, what), []).append(detail)
    for (kind, what), details in found.items():
        print(f"{kind} {what} ({len(details)} times): {details[0]}")
    print(f"{len(all_commands())} commands, {len(golden)} outputs, {len(found)} kinds of difference")
    return bool(found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["record", "check"])
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(options.folder)
    if options.action == "check":
        sys.exit(check(json.loads(Path("golden.json").read_text())))
    # A store of its own, since MLflow keeps a database open and the replay needs a new one.
    with mock.patch.dict(os.environ, MLFLOW_TRACKING_URI="sqlite:///first.db"):
        play(Responder().respond)
    Path("golden.json").write_text(json.dumps(replay()))
