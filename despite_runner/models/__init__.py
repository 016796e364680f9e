"""Calls to language models: LiteLLM, the reply cache and the embedded server."""
