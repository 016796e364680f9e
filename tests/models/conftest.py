import pytest

from despite_runner.models.client import Model
from despite_runner.models.config import ModelConfig


@pytest.fixture
def model(server, tmp_path):
    """Builds a model on the scripted server. `route` is one of LiteLLM's, such as `openai/gpt-4o`."""

    def build(seed=0, concurrency=8, route=None, budget=None, **settings):
        defaults = {"name": "scripted", "api_base": server.url}
        if route:
            defaults |= {"name": route, "backend": "litellm", "api_key_env": "SCRIPTED_KEY"}
        config = ModelConfig(**defaults | settings)
        return Model(config, cache_dir=tmp_path / "cache", seed=seed, concurrency=concurrency, budget=budget)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCRIPTED_KEY", "scripted-key-123")
        yield build
