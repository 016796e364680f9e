name: HuggingFaceTB/SmolLM2-360M-Instruct
backend: embedded
repo: HuggingFaceTB/SmolLM2-360M-Instruct
commit: a10cc1512eabd3dde888204e902eca88bddb4951
size: 0.36
# Small models often repeat themselves until they are stopped.
max_tokens: 256
