import { readFile } from 'node:fs/promises';
import { openSafetensors } from '../safetensors.ts';
import { type GgufTensor, type GgufValue, writeGguf } from './write-gguf.ts';

export interface Conversion {
  /** Paths of the published files. */
  config: string;
  tokenizer: string;
  tokenizerConfig: string;
  weights: string;
  target: string;
}

const LAYER_TENSORS = {
  attn_norm: 'input_layernorm',
  attn_q: 'self_attn.q_proj',
  attn_k: 'self_attn.k_proj',
  attn_v: 'self_attn.v_proj',
  attn_output: 'self_attn.o_proj',
  ffn_norm: 'post_attention_layernorm',
  ffn_gate: 'mlp.gate_proj',
  ffn_up: 'mlp.up_proj',
  ffn_down: 'mlp.down_proj',
};
const TOKEN_TYPE = { normal: 1, control: 3 };
const MOSTLY_Q8_0 = 7;

/** Transformers rotates the two halves of each head against each other; llama.cpp rotates neighbouring rows. */
function interleaveHalves(data: Float32Array, width: number, headRows: number): Float32Array {
  const result = new Float32Array(data.length);
  for (let row = 0; row < data.length / width; row++) {
    const inHead = row % headRows;
    const from = row - inHead + (inHead >> 1) + (inHead % 2) * (headRows / 2);
    result.set(data.subarray(from * width, (from + 1) * width), row * width);
  }
  return result;
}

/** Turns a published SmolLM2 model into a Q8_0 GGUF file. */
export async function convertSmolLm(paths: Conversion): Promise<void> {
  const [config, tokenizer, tokenizerConfig] = await Promise.all(
    [paths.config, paths.tokenizer, paths.tokenizerConfig].map(async (path) =>
      JSON.parse(await readFile(path, 'utf8')),
    ),
  );
  const headRows = config.hidden_size / config.num_attention_heads;
  const tokens: string[] = [];
  for (const [token, id] of Object.entries<number>(tokenizer.model.vocab)) tokens[id] = token;
  const tokenTypes = new Int32Array(tokens.length).fill(TOKEN_TYPE.normal);
  for (const { id } of tokenizer.added_tokens) tokenTypes[id] = TOKEN_TYPE.control;

  const metadata: Record<string, GgufValue> = {
    'general.architecture': 'llama',
    'general.basename': 'SmolLM2',
    'general.file_type': { u32: MOSTLY_Q8_0 },
    'llama.block_count': { u32: config.num_hidden_layers },
    'llama.context_length': { u32: config.max_position_embeddings },
    'llama.embedding_length': { u32: config.hidden_size },
    'llama.feed_forward_length': { u32: config.intermediate_size },
    'llama.attention.head_count': { u32: config.num_attention_heads },
    'llama.attention.head_count_kv': { u32: config.num_key_value_heads },
    'llama.attention.layer_norm_rms_epsilon': { f32: config.rms_norm_eps },
    'llama.rope.freq_base': { f32: config.rope_theta },
    'llama.rope.dimension_count': { u32: headRows },
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'smollm',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': tokenTypes,
    'tokenizer.ggml.merges': tokenizer.model.merges,
    'tokenizer.ggml.bos_token_id': { u32: config.bos_token_id },
    'tokenizer.ggml.eos_token_id': { u32: config.eos_token_id },
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': tokenizerConfig.chat_template,
  };

  const weights = await openSafetensors(paths.weights);
  function tensor(name: string, published: string): GgufTensor {
    const key = `model.${published}.weight`;
    async function read(): Promise<Float32Array> {
      const { data } = await weights.read(key);
      return /attn_[qk]$/.test(name) ? interleaveHalves(data, config.hidden_size, headRows) : data;
    }
    return { name: `${name}.weight`, shape: weights.tensors.get(key)?.shape ?? [0], read };
  }
  const layers = Array.from({ length: config.num_hidden_layers }, (_, n) =>
    Object.entries(LAYER_TENSORS).map(([name, published]) => tensor(`blk.${n}.${name}`, `layers.${n}.${published}`)),
  );
  const tensors = [tensor('token_embd', 'embed_tokens'), tensor('output_norm', 'norm'), ...layers.flat()];
  await writeGguf(paths.target, metadata, tensors).finally(weights.close);
}
