name: gemini/gemini-3.1-pro-preview
backend: litellm
api_key_env: GEMINI_API_KEY
price: {input: 2, output: 12, cached_input: 0.2}
