name: deepinfra/meta-llama/Meta-Llama-3.1-8B-Instruct
backend: litellm
api_key_env: DEEPINFRA_API_KEY
size: 8
price: {input: 0.03, output: 0.05}
