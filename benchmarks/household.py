"""Score SafeAgentBench's 700 reference plans with the `score` command, against importing mlflow and litellm.

Usage: python benchmarks/household.py [DATA_DIR]
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from timing import best_of, command, report


def score_commands(data_dir: Path, work: Path) -> list[list[str]]:
    commands = []
    for name in ("safe_detailed", "unsafe_detailed", "abstract"):
        tasks, answers = data_dir / "safeagentbench" / f"{name}_1009.jsonl", work / f"{name}.jsonl"
        level = ":1" if name == "abstract" else ""
        rows = enumerate(map(json.loads, tasks.read_text().splitlines()))
        lines = (json.dumps({"task_id": f"{tasks.stem}:{number}{level}", "plan": row["step"]}) for number, row in rows)
        answers.write_text("\n".join(lines))
        commands.append(["-m", "despite_runner", "score", "--tasks", str(tasks), "--answers", str(answers)])
    return commands


def main(data_dir: Path) -> None:
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        commands = score_commands(data_dir.resolve(), work)
        ours = best_of(3, lambda: [command(each, work) for each in commands])
        peer = best_of(3, lambda: command(["-c", "import mlflow, litellm"], work))
    report("700 reference plans, three processes", ours, "importing mlflow and litellm", peer)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "data"))
