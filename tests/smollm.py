"""Runs a real llama-server with SmolLM2-135M, which is enough to test the protocol.

Run as a program, it serves until it is interrupted, for the benchmark of a weak model.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import deserialize

from graphcat import LanguageModel
from graphcat.cache import cache_folder

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"


def _file(name):
    return Path(hf_hub_download(NAME, name)).read_bytes()


def _convert(target):
    import gguf

    config, tokenizer = json.loads(_file("config.json")), json.loads(_file("tokenizer.json"))
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    vocabulary, special = tokenizer["model"]["vocab"], {t["id"] for t in tokenizer["added_tokens"]}
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    kinds = gguf.TokenType.NORMAL, gguf.TokenType.CONTROL
    writer.add_token_types([kinds[id in special] for id in range(len(vocabulary))])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(json.loads(_file("tokenizer_config.json"))["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in deserialize(_file("model.safetensors")):
        bfloat = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16
        values, kind = bfloat.view(np.float32).reshape(tensor["shape"]), None
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves each head's halves
            values = (
                values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
            )
        if values.ndim == 2:
            values = gguf.quantize(values, kind := gguf.GGMLQuantizationType.Q8_0)
        writer.add_tensor(names.get_name(name, [".weight"]), values, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server():
    file = cache_folder("models") / "smollm2-135m.gguf"
    if not file.exists():
        _convert(file.with_suffix(".part"))
        file.with_suffix(".part").replace(file)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        url = f"http://127.0.0.1:{(port := probe.getsockname()[1])}"
    command = [os.environ.get("LLAMA_SERVER", "llama-server"), "-m", file, "--port", str(port)]
    with subprocess.Popen(
        [*command, "-c", "4096", "-np", "1", "-t", "1", "--log-disable"]
    ) as process:
        try:
            while process.poll() is None:
                with suppress(httpx2.HTTPError):
                    if httpx2.get(f"{url}/health", trust_env=False).is_success:
                        break
                time.sleep(0.2)
            yield LanguageModel(url, "SmolLM2-135M")
        finally:
            process.terminate()


if __name__ == "__main__":
    with llama_server() as model:
        print(model.url, flush=True)
        time.sleep(86_400)
