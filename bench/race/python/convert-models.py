"""Writes Whisper and a Kokoro voice in the forms that the peers read, without PyTorch.

convert-models.py WHISPER_RELEASE_FOLDER KOKORO_VOICE_FILE OUT_FOLDER
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

release, voice, out = map(Path, sys.argv[1:])
weights = load_file(release / "model.safetensors")
config, generation = (json.loads((release / f"{name}.json").read_text()) for name in ("config", "generation_config"))
spec = WhisperSpec(*(config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads")))


def linear(target, *names):
    """Several layers are stacked into one. Keys have no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    target.weight = np.concatenate(matrices)
    target.bias = np.concatenate([weights.get(f"{name}.bias", np.zeros(len(matrices[0]), "float32")) for name in names])


def norm(target, name):
    target.gamma, target.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def attention(target, name, *stacks):
    norm(target.layer_norm, f"{name}_layer_norm")
    for layer, stack in zip(target.linear, [*stacks, ["out"]], strict=True):
        linear(layer, *(f"{name}.{part}_proj" for part in stack))


for half, prefix in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
    half.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
    norm(half.layer_norm, f"{prefix}.layer_norm")
    for index, layer in enumerate(half.layer):
        name = f"{prefix}.layers.{index}"
        attention(layer.self_attention, f"{name}.self_attn", "qkv")
        if half is spec.decoder:
            attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
        norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
        linear(layer.ffn.linear_0, f"{name}.fc1")
        linear(layer.ffn.linear_1, f"{name}.fc2")
linear(spec.encoder.conv1, "model.encoder.conv1")
linear(spec.encoder.conv2, "model.encoder.conv2")
spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]

tokenizer = Tokenizer.from_file(str(release / "tokenizer.json"))
spec.register_vocabulary([tokenizer.id_to_token(token) for token in range(config["vocab_size"])])
spec.config.suppress_ids = generation["suppress_tokens"]
spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
spec.config.alignment_heads = generation["alignment_heads"]
spec.config.lang_ids = sorted(generation["lang_to_id"].values())
spec.validate()
# As faster-whisper's published models are stored. The peers quantize to int8 when they load it.
spec.optimize(quantization="float16")
spec.save(str(out / "whisper/base"))
shutil.copy(release / "tokenizer.json", out / "whisper/base")

with open(out / "kokoro/voices-v1.0.bin", "wb") as file:
    np.savez(file, **{voice.stem: np.fromfile(voice, "float32").reshape(-1, 1, 256)})
