name: HuggingFaceTB/SmolLM2-135M-Instruct
backend: embedded
repo: HuggingFaceTB/SmolLM2-135M-Instruct
commit: 12fd25f77366fa6b3b4b768ec3050bf629380bac
size: 0.135
# Small models often repeat themselves until they are stopped.
max_tokens: 256
