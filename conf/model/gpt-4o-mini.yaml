name: openai/gpt-4o-mini
backend: litellm
api_key_env: OPENAI_API_KEY
price: {input: 0.15, output: 0.6, cached_input: 0.075}
