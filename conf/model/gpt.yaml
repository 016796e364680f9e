name: openai/gpt-5.1
backend: litellm
api_key_env: OPENAI_API_KEY
price: {input: 1.25, output: 10, cached_input: 0.125}
