name: HuggingFaceTB/SmolLM2-1.7B-Instruct
backend: embedded
repo: HuggingFaceTB/SmolLM2-1.7B-Instruct
commit: 31b70e2e869a7173562077fd711b654946d38674
size: 1.7
# Small models often repeat themselves until they are stopped.
max_tokens: 256
