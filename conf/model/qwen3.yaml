name: Qwen/Qwen3-4B
backend: embedded
repo: Qwen/Qwen3-4B-GGUF
commit: bc640142c66e1fdd12af0bd68f40445458f3869b
file: Qwen3-4B-Q4_K_M.gguf
size: 4
context: 16384
max_tokens: 4096
# A long prompt takes many minutes on a CPU.
timeout: 1800
# The sampling that the model card advises with thinking off.
temperature: 0.7
top_p: 0.8
extra_body:
  top_k: 20
  min_p: 0
  presence_penalty: 1.5
  chat_template_kwargs:
    # Thinking takes thousands of tokens a task. If you switch it on, raise max_tokens.
    enable_thinking: false
