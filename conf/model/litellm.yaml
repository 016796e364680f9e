# Anything that LiteLLM knows. Give model.name=PROVIDER/NAME; the key comes from the provider's usual variable.
backend: litellm
