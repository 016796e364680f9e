"""Turn SmolLM2's safetensors into a GGUF file, since its makers publish none for every size."""

from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from despite_runner.errors import UnsupportedError
from despite_runner.files import read_json

_ARCHITECTURE = gguf.MODEL_ARCH.LLAMA
_Q8 = gguf.GGMLQuantizationType.Q8_0


def convert_to_gguf(source: Path, target: Path) -> None:
    config, tokenizer = read_json(source / "config.json"), read_json(source / "tokenizer.json")
    _check_is_smollm(config, tokenizer)
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[_ARCHITECTURE], use_temp_file=True)
    _add_shape(writer, config)
    _add_tokenizer(writer, tokenizer, read_json(source / "tokenizer_config.json"))
    _add_tensors(writer, source / "model.safetensors", config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _check_is_smollm(config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    """Any other model would convert without complaint, and then write nonsense."""
    splitters = [part["type"] for part in (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])]
    if config.get("model_type") != "llama" or config.get("rope_scaling") or splitters != ["Digits", "ByteLevel"]:
        raise UnsupportedError("only SmolLM2 can be converted; name a GGUF file of the repository in model.file")


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def _add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any], settings: dict[str, Any]) -> None:
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    merges = [merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges(merges)
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def _add_tensors(writer: gguf.GGUFWriter, path: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(_ARCHITECTURE, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with SafetensorsLocal(path) as tensors:
        for name, tensor in tensors.items():
            values = _as_floats(tensor)
            if count := heads.get(name.split(".")[-2]):
                values = _interleaved(values, count)
            gguf_name = str(names.get_name(name, try_suffixes=(".weight",)))
            if values.ndim == 1:
                writer.add_tensor(gguf_name, values)
            else:
                writer.add_tensor(gguf_name, gguf.quantize(values, _Q8), raw_dtype=_Q8)


def _as_floats(tensor: LocalTensor) -> NDArray[np.float32]:
    if tensor.dtype != "BF16":
        raise UnsupportedError(f"weights of type {tensor.dtype} cannot be converted")
    # A bfloat16 is the upper half of a float32.
    halves = tensor.mmap_bytes().view("<u2").astype(np.uint32)
    return np.asarray(halves << 16).view(np.float32).reshape(tensor.shape)


def _interleaved(rows: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Transformers rotates the two halves of each head; llama.cpp rotates neighbouring pairs."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
