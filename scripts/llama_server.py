"""A real model on loopback: a Llama-style one from Hugging Face, served by Ollama on the processor.

python -m scripts.llama_server MODEL [ARGUMENT...]    # runs `askmart eval ARGUMENT...` with that model
"""

import json
import os
import subprocess
import sys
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

SERVED_AS = "local"
FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
# A small model on a processor is slow, and may never stop by itself.
PATIENT = {"LLM_SECONDS": "7200", "LLM_MAX_TOKENS": "300"}


@contextmanager
def llama_server(model: str) -> Iterator[Server]:
    program, weights, port = install("ollama", build="cpu*") / "bin" / "ollama", _model_file(model), free_port()

    def ready() -> bool:
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/api/version"):
            return True
        return False

    with TemporaryDirectory(prefix="askmart-llama-") as name:
        folder = Path(name)
        environment = {
            "HOME": name,
            "OLLAMA_HOST": f"127.0.0.1:{port}",
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_CONTEXT_LENGTH": "8192",
            "OLLAMA_LOAD_TIMEOUT": "1h",
        }
        url = f"http://127.0.0.1:{port}/v1"
        with Server(url, port, [program, "serve"], folder, ready, environment=environment).running() as server:
            # Threads wait for each other at every step, so half of the cores are faster on a machine that is in use.
            threads = max(1, (os.cpu_count() or 1) // 2)
            (folder / "Modelfile").write_text(f"FROM {weights}\nPARAMETER num_thread {threads}\n", encoding="utf-8")
            create: list[str | Path] = [program, "create", SERVED_AS]
            subprocess.run(create, cwd=folder, env=os.environ | environment, check=True, capture_output=True)
            yield server


def _model_file(model: str) -> Path:
    """`model` is a name on Hugging Face, or any GGUF file."""
    if model.endswith(".gguf"):
        return Path(model).absolute()
    path = CACHE / f"{Path(model).name}-Q4_0.gguf"
    with exclusive(path.name):
        if not path.exists():
            _convert(Path(snapshot_download(model, allow_patterns=FILES)), path.with_suffix(".partial"))
            path.with_suffix(".partial").replace(path)
    return path


def _convert(source: Path, target: Path) -> None:
    """llama.cpp's own converter would bring PyTorch with it."""
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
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
        kind = gguf.GGMLQuantizationType.Q4_0 if len(tensor["shape"]) > 1 else gguf.GGMLQuantizationType.F32
        packed = gguf.quants.quantize(weights.reshape(tensor["shape"]), kind)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), packed, raw_dtype=kind)


if __name__ == "__main__":
    with llama_server(sys.argv[1]) as served:
        settings = PATIENT | dict(os.environ) | {"LLM_BASE_URL": served.url, "LLM_MODEL": SERVED_AS}
        command = [str(Path(sys.executable).with_name("askmart")), "eval", "--concurrency", "1", *sys.argv[2:]]
        sys.exit(subprocess.run(command, env=settings, check=False).returncode)
