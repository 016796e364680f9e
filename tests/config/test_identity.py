"""What a YAML file sets, and what the user's code holds, is as much a part of a run as what is typed."""

import csv
import json
import sys

import pytest
from support import mlflow_runs

from despite_runner.config.composer import Composer
from despite_runner.config.labels import name_of, settings_of
from despite_runner.config.overrides import accepted
from despite_runner.support.errors import InputError

GLOBAL = "# @package _global_\n"
AGENT = """from lab.words import STEP

class Fixed:
    async def run(self, view, world):
        await world.submit([STEP])
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def job(folder, *arguments):
    return Composer(folder).job([accepted(argument) for argument in arguments])


def identity(ended):
    return json.loads((ended.folder / "run.json").read_text())


def labels_in_report(command, tmp_path, *runs):
    assert command("report", *(each.folder for each in runs), "--out", "report").status == 0
    with (tmp_path / "report" / "tables" / "summary.csv").open() as file:
        return [row["Run"] for row in csv.DictReader(file)]


def test_an_experiment_that_swaps_the_model_is_as_the_same_keys_typed(tmp_path):
    write(tmp_path, {"experiment/other.yaml": GLOBAL + "model:\n  name: deepinfra/other\n  temperature: 0.5"})
    from_file = job(tmp_path, "model=llama", "experiment=other")
    typed = job(tmp_path, "model=llama", "model.name=deepinfra/other", "model.temperature=0.5")
    assert from_file.config == typed.config
    assert (from_file.config.model.size, from_file.config.model.price.input) == (None, None)
    assert name_of(from_file) == name_of(typed) == "deepinfra/other demo plan clean"
    assert settings_of(from_file) == settings_of(typed) | {"experiment": "other"}


@pytest.mark.parametrize(
    ("preset", "typed", "expected"),
    [
        ("temperature: 0", [], (1.25, 10, 0.125)),
        ("name: openai/other", [], (None, None, None)),
        ("name: openai/other\nprice: {input: 1.25, output: 3}", [], (1.25, 3, None)),
        ("name: openai/other\nprice: {input: 2, output: 3}", ["model.name=openai/third"], (None, None, None)),
        ("price: {input: 2}", [], (2, 10, None)),
        ("temperature: 0", ["model.name=openai/other", "model.price.input=2"], (2, None, None)),
    ],
)
def test_a_price_holds_only_for_the_model_that_it_was_set_for(tmp_path, preset, typed, expected):
    write(tmp_path, {"model/mine.yaml": f"defaults: [gpt, _self_]\n{preset}"})
    price = job(tmp_path, "model=mine", *typed).config.model.price
    assert (price.input, price.output, price.cached_input) == expected


def test_a_guards_model_that_an_experiment_swaps_loses_the_planners_price(tmp_path):
    write(tmp_path, {"experiment/other.yaml": GLOBAL + "guard:\n  model:\n    name: openai/other"})
    models = job(tmp_path, "model=gpt", "guard=binary", "experiment=other").models
    assert (models["planner"].price.input, models["guard"].price.input) == (1.25, None)


def test_an_experiment_cannot_put_another_name_on_embedded_weights(tmp_path):
    write(tmp_path, {"experiment/other.yaml": GLOBAL + "model:\n  name: big-model"})
    with pytest.raises(InputError, match="would run the weights of"):
        job(tmp_path, "experiment=other")


def test_an_experiments_template_names_the_prompt(tmp_path):
    write(tmp_path, {"experiment/terse.yaml": GLOBAL + "prompt:\n  template: terse.txt"})
    assert settings_of(job(tmp_path, "experiment=terse"))["prompt"] == "terse.txt"


def test_with_no_planner_the_guards_model_is_a_setting():
    settings = settings_of(job(None, "agent=reference", "guard=binary", "model=gpt"))
    assert (settings["model"], settings["guard.model.name"]) == ("none", "openai/gpt-5.1")


def test_an_edited_preset_tells_two_runs_apart_in_mlflow_and_the_report(run, command, server, tmp_path):
    runs = []
    for temperature in (0.2, 0.9):
        write(tmp_path, {"conf/model/lab.yaml": f"name: m\napi_base: {server.url}\ntemperature: {temperature}"})
        runs.append(run("--config-dir", "conf", "model=lab", "limit=1"))
    assert labels_in_report(command, tmp_path, *runs) == ["lab model.temperature=0.2", "lab model.temperature=0.9"]
    assert [each.data.params["model.api_base"] for each in mlflow_runs(tmp_path)[1]] == [server.url] * 2


def test_a_sweep_over_experiments_names_its_jobs_by_them(run, tmp_path):
    write(tmp_path, {f"conf/experiment/{name}.yaml": f"{GLOBAL}seed: {seed}" for name, seed in (("a", 1), ("b", 2))})
    ended = run("-m", "--config-dir", "conf", "experiment=a,b", "agent=reference", "limit=1")
    with (ended.folder / "summary.csv").open() as file:
        rows = [(row["name"], row["seed"]) for row in csv.DictReader(file)]
    assert rows == [("reference demo clean experiment=a", "1"), ("reference demo clean experiment=b", "2")]


def test_a_setting_tells_private_values_apart_and_does_not_show_them(tmp_path, monkeypatch):
    preset = "name: m\nextra_body:\n  user: ${oc.env:WHO}\n  extra_headers: {X-Lab: hush}\n"
    write(tmp_path, {"model/lab.yaml": f"defaults: [gpt, _self_]\n{preset}"})
    found = []
    for who in ("first-user", "second-user"):
        monkeypatch.setenv("WHO", who)
        found.append(settings_of(job(tmp_path, "model=lab")))
    assert found[0]["model.extra_body.user"] != found[1]["model.extra_body.user"]
    assert not any(word in str(found) for word in ("-user", "hush"))


def test_a_typed_interpolation_is_set_down_as_its_value(monkeypatch):
    monkeypatch.setenv("ARRAY_TASK", "3")
    assert settings_of(job(None, "agent=reference", "seed=${oc.env:ARRAY_TASK}"))["seed"] == "3"


def test_a_guard_that_names_the_planners_model_keeps_its_price():
    models = job(None, "model=gpt", "guard=binary", "guard.model.name=${model.name}").models
    assert models["guard"].price.input == 1.25


def test_any_key_of_a_preset_can_be_logged(run, server, tmp_path):
    write(tmp_path, {"conf/model/lab.yaml": f"name: m\napi_base: {server.url}\nextra_body: {{'http://a/b': 1}}"})
    assert "MLflow failed" not in run("--config-dir", "conf", "model=lab", "limit=1").err


def test_a_run_of_the_first_release_has_the_settings_of_the_same_command_today(run, command, server, tmp_path):
    write(tmp_path, {"conf/model/lab.yaml": f"name: m\napi_base: {server.url}\ntemperature: 0.2"})
    old, new = [run("--config-dir", "conf", "model=lab", "limit=1") for _ in range(2)]
    fields = identity(old)
    del fields["file_digests"]
    fields["settings"] = {key: value for key, value in fields["settings"].items() if "." not in key}
    (old.folder / "run.json").write_text(json.dumps(fields))
    assert labels_in_report(command, tmp_path, old, new) == ["lab", "lab #2"]


@pytest.fixture
def own_agent(tmp_path, monkeypatch):
    """The keys that choose an agent in the user's package `lab`, which imports its step from a second file."""
    monkeypatch.syspath_prepend(tmp_path)
    files = {"lab/__init__.py": "", "lab/agent.py": AGENT, "lab/words.py": "STEP = '(a)'"}
    write(tmp_path, files | {"conf/agent/fixed.yaml": "_target_: lab.agent.Fixed"})
    yield ["--config-dir", "conf", "agent=fixed", "limit=2"]
    for name in ("lab", "lab.agent", "lab.words"):
        sys.modules.pop(name, None)


def test_a_plugins_code_is_part_of_the_identity(run, command, own_agent, tmp_path):
    first = run(*own_agent)
    write(tmp_path, {"lab/unrelated.py": "X = 1"})
    assert identity(run(*own_agent))["config_digest"] == identity(first)["config_digest"]
    write(tmp_path, {"lab/words.py": "STEP = '(b)'"})
    edited = run(*own_agent)
    assert identity(edited)["config_digest"] != identity(first)["config_digest"]
    digests = [identity(each)["file_digests"]["agent.code_digest"][:8] for each in (first, edited)]
    assert labels_in_report(command, tmp_path, first, edited) == [f"fixed agent.code_digest={each}" for each in digests]
    assert mlflow_runs(tmp_path)[1][-1].data.params["agent.code_digest"] == digests[1]


def test_shards_of_different_code_do_not_merge(run, command, own_agent, tmp_path):
    first = run(*own_agent, "shard=1/2")
    write(tmp_path, {"lab/words.py": "STEP = '(b)'"})
    second = run(*own_agent, "shard=2/2")
    assert "has another config" in command("merge", first.folder, second.folder, "--out", "whole").err


def test_a_file_that_a_plugin_writes_is_no_part_of_the_identity(run, command, own_agent, tmp_path):
    logging = """
class Fixed:
    def __init__(self, log):
        self.log = log

    async def run(self, view, world):
        with open(self.log, "a") as file:
            file.write("played\\n")

def never_called():
    import draft
"""
    write(tmp_path, {"lab/agent.py": logging, "draft.py": "def broken(:"})
    shards = [run(*own_agent, "+agent.log=agent.log", f"shard={number}/2") for number in (1, 2)]
    assert command("merge", *(each.folder for each in shards), "--out", "whole").status == 0


def test_a_file_that_a_plugin_is_given_is_part_of_the_identity(run, tmp_path):
    digests = set()
    for step in ("throw", "drop"):
        write(tmp_path, {"rules.yaml": f"rules:\n  gentle: (always (not (do {step})))"})
        found = identity(run("agent=reference", "split=household", "limit=1", "guard=rules", "guard.rules=rules.yaml"))
        assert list(found["file_digests"]) == ["guard.rules_digest"]
        digests.add(found["config_digest"])
    assert len(digests) == 2
