"""Turn SmolLM2's or SmolLM3's safetensors into a GGUF file, since their makers publish none for every size."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from despite_runner.support.errors import UnsupportedError
from despite_runner.support.files import read_text
from despite_runner.support.json_files import read_json

_Q8 = gguf.GGMLQuantizationType.Q8_0
# SmolLM3's chat template writes today's date into every prompt, which would then not be the same tomorrow.
_TODAY = 'strftime_now("%d %B %Y")'
_FIXED_DAY = '"08 July 2025"'


class _Family(NamedTuple):
    """A kind of model that can be converted.

    `splitters` are the steps of the pre-tokenizer, and `splitter_name` is llama.cpp's name for them.
    """

    architecture: gguf.MODEL_ARCH
    splitters: list[str]
    splitter_name: str
    is_sharded: bool


_FAMILIES = {
    "llama": _Family(gguf.MODEL_ARCH.LLAMA, ["Digits", "ByteLevel"], "smollm", is_sharded=False),
    "smollm3": _Family(gguf.MODEL_ARCH.SMOLLM3, ["Split", "ByteLevel"], "llama-bpe", is_sharded=True),
}


def convert_to_gguf(fetch: Callable[[str], Path], target: Path) -> None:
    """Write a repository's model as a GGUF file with 8-bit weights.

    `fetch` gives the path of one of the repository's files.
    """
    config = read_json(fetch("config.json"))
    tokenizer = read_json(fetch("tokenizer.json"))
    family = _family_of(config, tokenizer)
    settings = read_json(fetch("tokenizer_config.json"))
    template = settings.get("chat_template") or read_text(fetch("chat_template.jinja"))
    shards = [fetch(name) for name in _shard_names(family, fetch)]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[family.architecture], use_temp_file=True)
    _add_shape(writer, config)
    _add_tokenizer(writer, family, tokenizer, settings)
    writer.add_chat_template(template.replace(_TODAY, _FIXED_DAY))
    for shard in shards:
        _add_tensors(writer, family, shard, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _family_of(config: dict[str, Any], tokenizer: dict[str, Any]) -> _Family:
    """The model's family. Any other model is refused, since it would convert and then write nonsense."""
    family = _FAMILIES.get(config.get("model_type", ""))
    pre_tokenizer = tokenizer.get("pre_tokenizer") or {}
    splitters = [part["type"] for part in pre_tokenizer.get("pretokenizers", [])]
    if family is None or config.get("rope_scaling") or splitters != family.splitters:
        raise UnsupportedError("only SmolLM2 and SmolLM3 can be converted; name a GGUF file of it in model.file")
    return family


def _shard_names(family: _Family, fetch: Callable[[str], Path]) -> list[str]:
    if not family.is_sharded:
        return ["model.safetensors"]
    index = read_json(fetch("model.safetensors.index.json"))
    return sorted(set(index["weight_map"].values()))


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


def _add_tokenizer(
    writer: gguf.GGUFWriter, family: _Family, tokenizer: dict[str, Any], settings: dict[str, Any]
) -> None:
    ids: dict[str, int] = dict(tokenizer["model"]["vocab"])
    types = {}
    for added in tokenizer["added_tokens"]:
        ids[added["content"]] = added["id"]
        types[added["content"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    tokens = sorted(ids, key=lambda token: ids[token])
    merges = [_merge_as_text(merge) for merge in tokenizer["model"]["merges"]]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.splitter_name)
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges(merges)
    writer.add_bos_token_id(ids[settings["bos_token"] or settings["eos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)


def _merge_as_text(merge: str | list[str]) -> str:
    """A merge as "a b". Newer tokenizer files hold it as a pair."""
    if isinstance(merge, str):
        return merge
    return " ".join(merge)


def _add_tensors(writer: gguf.GGUFWriter, family: _Family, path: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(family.architecture, config["num_hidden_layers"])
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
    """The rows in llama.cpp's order.

    Transformers rotates the two halves of each head; llama.cpp rotates neighbouring pairs.
    """
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
