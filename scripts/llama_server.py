"""A real llama.cpp server on loopback with a very small model. It proves the protocol and nothing about quality."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import deserialize

from scripts.services import CACHE, Server, exclusive, free_port, install

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
LONGEST_REPLY = 160  # Tokens. So small a model may never stop.


@contextmanager
def llama_server() -> Iterator[Server]:
    program, model, port = install("llama.cpp") / "bin" / "llama-server", _model_file(), free_port()

    def ready() -> bool:
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/health"):
            return True
        return False

    options = ["--host", "127.0.0.1", "--port", str(port), "--threads", "1", "--parallel", "1"]
    command: list[str | Path] = [program, "--model", model, "--predict", str(LONGEST_REPLY), *options]
    with (
        TemporaryDirectory(prefix="askmart-llama-") as folder,
        Server(f"http://127.0.0.1:{port}/v1", port, command, Path(folder), ready).running() as server,
    ):
        yield server


def _model_file() -> Path:
    path = CACHE / f"{Path(MODEL).name}.gguf"
    with exclusive(path.name):
        if not path.exists():
            _convert(Path(snapshot_download(MODEL, allow_patterns=FILES)), path.with_suffix(".partial"))
            path.with_suffix(".partial").replace(path)
    return path


def _convert(source: Path, target: Path) -> None:
    """llama.cpp's own converter would bring PyTorch with it."""
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, source)
    _add_weights(writer, source, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, source: Path) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    numbers, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(numbers, key=numbers.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)


def _add_weights(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in deserialize((source / "model.safetensors").read_bytes()):
        # A bfloat16 is the upper half of a float32.
        weights = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        if heads := rotated.get(name.split(".")[-2]):  # llama.cpp interleaves the two halves of each head.
            weights = weights.reshape(heads, 2, -1, tensor["shape"][1]).swapaxes(1, 2)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights.reshape(tensor["shape"]))
