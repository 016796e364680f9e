import pytest

from despite_runner.runs.composer import Composer
from despite_runner.runs.overrides import accepted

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
    assert len({composer.job([choice, *NEEDS.get(choice, [])]).name for choice in choices}) > 20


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
    assert body == {"top_p": 0.9, "chat_template_kwargs": {"enable_thinking": False}}


def test_another_model_does_not_inherit_a_presets_name_size_or_price():
    swapped = job("model=llama", "model.name=deepinfra/other")
    assert swapped.axes["model"] == "deepinfra/other"
    assert (swapped.config.model.size, swapped.config.model.price.input) == (None, None)
