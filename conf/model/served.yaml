# Any OpenAI-compatible server. Give model.name and model.api_base, and model.api_key_env if it wants a key.
backend: served
