name: deepinfra/deepseek-ai/DeepSeek-V3.1
backend: litellm
api_key_env: DEEPINFRA_API_KEY
size: 671
price: {input: 0.25, output: 0.95, cached_input: 0.13}
