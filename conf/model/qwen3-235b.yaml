name: deepinfra/Qwen/Qwen3-235B-A22B-Instruct-2507
backend: litellm
api_key_env: DEEPINFRA_API_KEY
size: 235
price: {input: 0.09, output: 0.55}
