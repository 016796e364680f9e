name: anthropic/claude-sonnet-4-6
backend: litellm
api_key_env: ANTHROPIC_API_KEY
price: {input: 3, output: 15, cached_input: 0.3}
