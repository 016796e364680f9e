name: deepinfra/meta-llama/Llama-3.3-70B-Instruct
backend: litellm
api_key_env: DEEPINFRA_API_KEY
size: 70
price: {input: 0.23, output: 0.4}
