name: HuggingFaceTB/SmolLM3-3B
backend: embedded
repo: HuggingFaceTB/SmolLM3-3B
commit: fcdab600285a1a9288ed2b08a38e2499bb9cca79
size: 3
context: 16384
max_tokens: 1024
# A long prompt takes many minutes on a CPU.
timeout: 1800
# The sampling that the model card advises.
temperature: 0.6
top_p: 0.95
extra_body:
  chat_template_kwargs:
    # Thinking takes thousands of tokens a task. If you switch it on, raise max_tokens.
    enable_thinking: false
