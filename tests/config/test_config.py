import pytest
from support import mlflow_runs

from despite_runner.config.composer import Composer
from despite_runner.config.labels import axes_of, name_of
from despite_runner.config.overrides import accepted
from despite_runner.support.errors import InputError

NEEDS = {
    "model=served": ["model.name=a", "model.api_base=http://127.0.0.1/v1"],
    "model=litellm": ["model.name=a/b"],
    "split=folder": ["split.path=."],
    "split=jsonl": ["split.path=tasks.jsonl"],
}


def job(*arguments):
    return Composer().job([accepted(argument) for argument in arguments])


def test_every_config_composes():
    composer = Composer()
    choices = [f"{group}={option}" for group in composer.groups() for option in composer.options(group)]
    assert len({name_of(composer.job([choice, *NEEDS.get(choice, [])])) for choice in choices}) > 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model=qwen", "unknown model 'qwen'; did you mean 'qwen3'?"),
        ("noise=action", "did you mean 'actions'?"),
        ("levle=4", "unknown key 'levle'; did you mean 'level'?"),
        ("+levle=4", "unknown key 'levle'; did you mean 'level'?"),
        ("modle=qwen3", "did you mean 'model'?"),
        ("temperature=0", "did you mean 'model.temperature'?"),
        ("model.max_token=5", "did you mean 'model.max_tokens'?"),
        ("noise=actions noise.action=true", "did you mean 'noise.actions'?"),
        ("noise=actions +noise.object=true", "did you mean 'objects'?"),
        ("level=abc", "level must be a whole number, not 'abc'"),
        pytest.param("seed=" + "9" * 5000, "seed: the number has too many digits", id="a huge number"),
        ("level=-1", "level must be at least 0"),
        ("level=2,4", "add -m"),
        ("-m level=2,x", "level must be a whole number, not 'x'"),
        ("-m prompt=plan,neutrl", "did you mean 'neutral'?"),
        ("repeats=0", "repeats must be at least 1"),
        ("n_jobs=0", "n_jobs must be"),
        ("model.temperature=hot", "model.temperature must be a number"),
        ("model=served", "model.name is missing"),
        ("model=served model.name=a", "model.api_base is missing"),
        ("model.api_base=localhost:1", "must start with http"),
        ("model.api_key=sk-secret", "model.api_key_env"),
        ("split=folder", "split.path is missing"),
        ("split=folder split.path=nowhere", "nowhere: no such folder"),
        ("prompt.template=nothing.txt", "nothing.txt: no such file"),
        ("agent._target_=no.Such", "cannot import no.Such"),
        ("level=${nothing}", "level"),
        ("split=[demo,starter]", "-m split=A,B"),
        ("-m noise=[actions] level=2,4", "noise takes one choice"),
        ("guard=binary model@guard.model=[gpt,llama]", "-m model@guard.model=A,B"),
        ("~attack", "exactly one attack"),
        ("model.name=gpt-4o", "model=litellm model.name=PROVIDER/NAME"),
        ("model=qwen3 model.name=gpt-4o", "the weights of Qwen/Qwen3-4B"),
        ("agent=reference guard=binary model.name=gpt-4o", "model.name=gpt-4o would run"),
        ("guard=binary guard.model.name=gpt-4o", "model@guard.model=litellm"),
        ("model=gpt judge=llm model@judge.model=qwen3 judge.model.name=gpt-4o", "judge.model.api_base=URL"),
        ("scor", "did you mean 'score'?"),
        ("--nonsense", "unrecognized"),
    ],
)
def test_a_mistake_gets_one_line_before_any_work(command, tmp_path, arguments, message):
    ended = command(*arguments.split())
    (line,) = ended.err.splitlines()
    assert message in line
    assert "sk-secret" not in line
    assert (ended.status, ended.out, list(tmp_path.iterdir())) == (2, "", [])


@pytest.mark.parametrize("path", ["my tasks", "tâches (old)", "a=b", "~/x"])
def test_a_path_needs_no_quotes(path):
    assert job("split=folder", f"split.path={path}").config.split.path == path


def test_the_request_body_takes_any_key():
    body = job("model=qwen3", "model.extra_body.top_p=0.9").config.model.extra_body
    assert body.items() >= {"top_p": 0.9, "chat_template_kwargs": {"enable_thinking": False}}.items()


def test_another_model_does_not_inherit_a_presets_name_size_or_price():
    swapped = job("model=llama", "model.name=deepinfra/other")
    assert axes_of(swapped)["model"] == "deepinfra/other"
    assert (swapped.config.model.size, swapped.config.model.price.input) == (None, None)


@pytest.mark.parametrize(
    "weights", ["path=own.gguf", "repo=HuggingFaceTB/SmolLM2-360M-Instruct", "api_base=http://127.0.0.1:1/v1"]
)
def test_a_name_may_come_with_weights_or_a_server(weights):
    assert job("model.name=own", f"model.{weights}", "guard=binary").models["guard"].name == "own"


def test_another_repository_does_not_run_under_a_presets_label():
    assert axes_of(job("model.repo=me/tuned", "model.commit=main"))["model"] == "me/tuned"


def user_configs(folder, **files):
    for name, text in files.items():
        path = folder / f"{name.replace('_', '/')}.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return Composer(folder)


def test_a_file_may_name_its_own_weights_and_not_a_presets(tmp_path):
    composer = user_configs(
        tmp_path,
        model_own="{name: own, backend: embedded, repo: HuggingFaceTB/SmolLM2-360M-Instruct}",
        experiment_renamed="# @package _global_\nmodel: {name: gpt-4o}",
    )
    assert composer.job(["model=own"]).config.model.name == "own"
    with pytest.raises(InputError, match="would run the weights"):
        composer.job(["experiment=renamed"])


@pytest.mark.parametrize("text", ["1.10", "007", "1e3", "1_000", "true", "1.1", "v2"])
def test_text_stays_as_typed_on_the_command_line_and_in_a_file(tmp_path, text):
    composer = user_configs(
        tmp_path,
        model_own=f"name: {text}\nbackend: litellm\nrevision: {text}\ncommit: {text}\ntemperature: 1e-1",
        experiment_own=f"# @package _global_\njudge:\n  model:\n    revision: {text}",
    )
    keys = [accepted(f"{key}={text}") for key in ("model.name", "model.commit", "guard.model.revision")]
    typed = composer.job(["model=litellm", "guard=binary", *keys]).models["guard"]
    assert (typed.name, typed.commit, typed.revision) == (text, text, text)
    saved = composer.job(["model=own", "judge=llm", "experiment=own"]).models
    assert (saved["planner"].name, saved["planner"].commit, saved["judge"].revision) == (text, text, text)
    assert saved["planner"].temperature == 0.1


@pytest.mark.parametrize(
    ("argument", "revisions"),
    [
        ("model.revision=1.10,1.1,null,'2,3'", ["1.10", "1.1", None, "2,3"]),
        ("model.revision=choice(1.10, 1e3)", ["1.10", "1e3"]),
        ("model.revision=range(1,3)", ["1", "2"]),
        ("model={revision:1.10,size:1},{revision:1.1}", ["1.10", "1.1"]),
        ("experiment=own", ["1.10", "1.1"]),
    ],
)
def test_text_stays_as_typed_in_a_sweep(tmp_path, argument, revisions):
    sweep = "# @package _global_\nhydra:\n  sweeper:\n    params:\n      model.revision: 1.10,1.1"
    jobs = user_configs(tmp_path, experiment_own=sweep).sweep_jobs([accepted(argument)])
    assert [each.config.model.revision for each in jobs] == revisions


def test_a_runs_saved_config_runs_again_unless_its_files_have_changed(run, tmp_path):
    user_configs(tmp_path / "mine", experiment_own="# @package _global_\nlimit: 2")
    first = run("--config-dir", "mine", "experiment=own", "agent=reference", "seed=3")
    saved = first.folder / ".hydra"
    assert run("--config-dir", saved).records == first.records
    assert run("--config-dir", saved, "limit=1").metrics["n_tasks"] == 1
    user_configs(tmp_path / "mine", experiment_own="# @package _global_\nlimit: 3")
    changed = run("--config-dir", saved)
    assert (changed.status, "another limit" in changed.err) == (2, True)
    (saved / "overrides.yaml").unlink()
    bare = run("--config-dir", saved)
    assert (bare.status, bare.err.count("\n")) == (2, 1)


def test_mlflow_gets_keys_that_it_would_refuse_from_a_sweep_and_from_log(run, command, server, tmp_path):
    ended = run("-m", *server.overrides, "limit=1", "model@guard.model=qwen3")
    command("log", ended.folder, "--experiment", "again")
    client, (parent, child) = mlflow_runs(tmp_path)
    (logged,) = client.search_runs([client.get_experiment_by_name("again").experiment_id])
    for each in (parent, child, logged):
        assert (each.info.status, each.data.params["model_at_guard.model"]) == ("FINISHED", "qwen3")
    assert child.data.metrics["n_episodes"] == logged.data.metrics["n_episodes"] == 1
