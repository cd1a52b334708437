"""A batch on a GPU is as large as the free memory allows. No GPU is needed, since that memory is given as a number."""

import torch
from transformers import AutoModelForCausalLM, LlamaConfig

from gardenpath.neural.inference.batch_size import choose_batch_tokens, count_tokens_that_fit

GB = 10**9


def outline_llama(inner_size, dtype):
    config = LlamaConfig(vocab_size=128_256, hidden_size=8192, intermediate_size=inner_size, num_hidden_layers=1)
    with torch.device("meta"):
        return AutoModelForCausalLM.from_config(config, dtype=dtype)


def test_batches_grow_with_free_memory_and_shrink_with_width_and_precision():
    half, full = (outline_llama(28_672, dtype) for dtype in (torch.bfloat16, torch.float32))
    tokens = count_tokens_that_fit(half, 8 * GB)
    assert count_tokens_that_fit(half, 4 * GB) == count_tokens_that_fit(full, 8 * GB) == tokens // 2
    assert count_tokens_that_fit(outline_llama(57_344, torch.bfloat16), 8 * GB) == tokens // 2
    # Llama's feed-forward layer holds three arrays of its width at once. They fit, and use a good part of the memory.
    assert 1 * GB < tokens * 3 * 28_672 * 2 < 4 * GB
    assert [count_tokens_that_fit(half, free) for free in (0, 1000 * GB)] == [256, 32_768]


def test_a_cpu_is_given_batches_that_fit_its_cache():
    assert [choose_batch_tokens(torch.nn.Linear(2, width)) for width in (2, 2048, 50_000)] == [4096, 2048, 1024]
