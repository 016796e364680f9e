"""1,044 episodes against a loopback endpoint that takes 100 ms, beside a bare LiteLLM script and Inspect AI.

Usage: python benchmarks/whole_run.py [PYTHON_WITH_INSPECT]
"""

import asyncio
import json
import os
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from aiohttp import web
from timing import best_of, command, report

from despite_runner.support.files import bundled

EPISODES, CONCURRENCY, ROUNDS = 1044, 64, 5
BARE = f"""
import asyncio, json, sys, litellm
async def main():
    limit = asyncio.Semaphore({CONCURRENCY})
    async def ask(prompt):
        async with limit:
            messages = [dict(role="user", content=prompt)]
            await litellm.acompletion("hosted_vllm/m", messages, api_base=sys.argv[1], max_retries=0)
    await asyncio.gather(*map(ask, json.load(open("prompts.json"))))
asyncio.run(main())
"""
INSPECT = f"""
import json, sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
task = Task([Sample(prompt, target="wait") for prompt in json.load(open("prompts.json"))], scorer=includes())
(log,) = eval(task, "openai-api/local/m", sys.argv[1], max_connections={CONCURRENCY}, display="none")
assert log.results.completed_samples == {EPISODES}, log.error
"""


class Seconds(NamedTuple):
    whole: float
    loop: float


class Endpoint:
    """It times the loop of any client alike, from the first request to the last reply."""

    def __init__(self):
        self.prompts, self.times = [], []
        loop = asyncio.new_event_loop()
        application = web.Application()
        application.router.add_post("/v1/chat/completions", self._answer)
        runner = web.AppRunner(application, access_log=None)
        loop.run_until_complete(runner.setup())
        loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0).start())
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _answer(self, request):
        self.times.append(time.perf_counter())
        self.prompts.append((await request.json())["messages"][-1]["content"])
        await asyncio.sleep(0.1)
        self.times.append(time.perf_counter())
        choice = {"index": 0, "message": {"role": "assistant", "content": "(wait)\n(go_on)"}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 900, "completion_tokens": 8, "total_tokens": 908}
        body = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "usage": usage}
        return web.json_response(body | {"choices": [choice]})

    def timed(self, work):
        self.prompts, self.times = [], []
        whole = best_of(1, work)
        assert len(self.prompts) == EPISODES, len(self.prompts)
        return Seconds(whole, loop=self.times[-1] - self.times[0])


def write_tasks(work):
    starters = sorted(path for path in (bundled("tasks") / "starter").iterdir() if path.is_dir())
    for number in range(EPISODES):
        folder = shutil.copytree(starters[number % len(starters)], work / "tasks" / f"task_{number}")
        (folder / "instruction.txt").write_text(f"This is job {number}.")


def compare(work, peer_name, pairs):
    ours, peer = map(median, zip(*pairs, strict=True))
    report(work, ours, peer_name, peer)
    print("  by round:", ", ".join(f"{peer / ours:.3g}" for ours, peer in pairs))


def main(inspect_python):
    os.environ |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LOCAL_API_KEY": "none"}
    endpoint, seeds = Endpoint(), iter(range(100))
    run = ["-m", "despite_runner", "model=served", "model.name=m", f"model.api_base={endpoint.url}"]
    run += ["split=folder", "split.path=tasks", f"concurrency={CONCURRENCY}"]
    with tempfile.TemporaryDirectory() as name:
        write_tasks(work := Path(name))
        # A new seed makes every call anew.
        clients = {"ours": lambda: command([*run, f"seed={next(seeds)}"], work)}
        clients["bare"] = lambda: command(["-c", BARE, endpoint.url], work)
        if inspect_python:
            clients["inspect"] = lambda: command(["-c", INSPECT, endpoint.url], work, inspect_python)
        # This compiles the tasks and makes MLflow's store.
        endpoint.timed(clients["ours"])
        (work / "prompts.json").write_text(json.dumps(endpoint.prompts))
        # In turns, so that a slow minute of a shared machine falls on all alike.
        rounds = [{name: endpoint.timed(client) for name, client in clients.items()} for _ in range(ROUNDS)]
        compare("the episode loop", "a bare LiteLLM script's", [(r["ours"].loop, r["bare"].loop) for r in rounds])
        if inspect_python:
            compare("the whole run", "Inspect AI", [(r["ours"].whole, r["inspect"].whole) for r in rounds])
        else:
            print(f"the whole run: {median(r['ours'].whole for r in rounds):.3g} s; Inspect AI was not named")
        started = best_of(3, lambda: command(["-m", "despite_runner", "--help"], work))
        imports = best_of(3, lambda: command(["-c", "import litellm, mlflow, unified_planning.shortcuts"], work))
        report("--help", started, "importing the three large libraries", imports)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else None)
