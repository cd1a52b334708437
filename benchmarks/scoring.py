"""Time gardenpath beside minicons on the same sentences, each in its own process, without the cache or loading.

python benchmarks/scoring.py [hu2020] [blimp] [pll] [pll-word] [stories=FILE]
"""

import math
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch

from gardenpath.analyses.pairs.outcomes import list_sentences
from gardenpath.analyses.suites.outcomes import mark_needed_words
from gardenpath.io import datasets
from gardenpath.models import loading, surprisal
from gardenpath.neural.inference.kernels import choose_linear_kernel
from gardenpath.stimuli.pairs.reading import read_pairs
from gardenpath.stimuli.pairs.settings import PairSource
from gardenpath.stimuli.sentence_files import read_word_table
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.stimuli.suites.settings import SuiteSource
from gardenpath.text import Sentence

GPT2, ROBERTA = "openai-community/gpt2", "FacebookAI/roberta-base"
PARADIGMS = (
    "anaphor_number_agreement",
    "determiner_noun_agreement_1",
    "intransitive",
    "irregular_past_participle_verbs",
    "regular_plural_subject_verb_agreement_1",
)


def run_in_own_process(function, *arguments):
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def time_call(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def measure_peak_gb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)


def measure_matrix_speed():
    """Return the GFLOP/s of a large float32 product, with the faster of the machine's two kernels."""
    inputs, weight = torch.randn(2048, 768), torch.randn(3072, 768)
    kernels = (torch.nn.functional.linear, choose_linear_kernel(weight))
    seconds = min(time_call(kernel, inputs, weight, None)[1] for kernel in kernels for _ in range(30))
    return 2 * 2048 * 768 * 3072 / seconds / 1e9


def score_with_gardenpath(source, method, sentences):
    model = loading.load_scorer(loading.build_model_settings(source, method=method, device="cpu"))
    engine = model.engine
    (bits, _), seconds = time_call(surprisal.compute_word_bits, model, sentences, "plain")
    flop = None
    if method is None:  # Each distinct prefix that a needed score follows costs two operations per weight.
        encodings = model.pretrained.encode(sentences)
        prefixes = set()
        for ids, stop in zip(encodings.ids, encodings.wanted_stop, strict=True):
            prefixes.update(tuple(ids[:length]) for length in range(stop))
        flop = 2 * len(prefixes) * sum(weight.numel() for weight in engine.network.parameters())
    return bits, seconds, measure_peak_gb(), flop


def score_with_minicons(source, method, texts):
    from minicons import scorer

    model = scorer.MaskedLMScorer(source, "cpu") if method else scorer.IncrementalLMScorer(source, "cpu")
    type(model.tokenizer).batch_encode_plus = type(model.tokenizer).__call__  # transformers 5 lacks it.
    options = {"PLL_metric": "original" if method == "pll" else "within_word_l2r"} if method else {"bos_token": True}

    def score(texts, size, by_length):
        order = sorted(texts, key=lambda text: len(model.tokenizer(text).input_ids)) if by_length else texts
        batches = (order[start : start + size] for start in range(0, len(order), size))
        nats = [each for batch in batches for each in model.sequence_score(batch, lambda x: x.tolist(), **options)]
        return dict(zip(order, nats, strict=True))

    trial = texts[:: max(len(texts) // (48 if method else 192), 1)]
    score(trial[:8], 8, True)
    settings = [(size, True) for size in ((2, 4, 8, 16) if method else (8, 16, 32, 64))] + [(16, False)]
    best = min(settings, key=lambda setting: time_call(score, trial, *setting)[1])
    nats, seconds = time_call(score, texts, *best)
    words = []
    for text in texts:
        starts = [start for start, _ in model.tokenizer(text, add_special_tokens=False).encodings[0].offsets]
        word = np.searchsorted([end for _, end in Sentence.from_text(text).spans[:-1]], starts, side="right")
        words.append(np.bincount(word, nats[text]) / -math.log(2))
    return (
        words,
        seconds,
        measure_peak_gb(),
        f"minicons (batches of {best[0]}, {'by length' if best[1] else 'as given'})",
    )


def score_with_plain_loop(sentences):
    """Pass the same half-overlapping windows, two at a time, through the unchanged Hugging Face model."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer, network = (AutoTokenizer.from_pretrained(GPT2), AutoModelForCausalLM.from_pretrained(GPT2).eval())

    @torch.inference_mode()
    def score():
        encodings = tokenizer([sentence.text for sentence in sentences]).encodings
        windows = [
            (number, begin, [tokenizer.bos_token_id, *each.ids[begin : begin + 1024]])
            for number, each in enumerate(encodings)
            for begin in range(0, max(len(each.ids) - 513, 1), 511)
        ]
        windows.sort(key=lambda window: -len(window[2]))
        bits = [np.zeros(len(each.ids)) for each in encodings]
        for batch in (windows[start : start + 2] for start in range(0, len(windows), 2)):
            ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(w[2]) for w in batch], batch_first=True)
            nats = -network(ids[:, :-1]).logits.log_softmax(-1).gather(2, ids[:, 1:, None])[..., 0]
            for (number, begin, window), row in zip(batch, nats, strict=True):
                seen = 513 if begin else 0
                bits[number][begin + seen : begin + len(window) - 1] = row[seen : len(window) - 1] / math.log(2)
        return [
            np.bincount(np.searchsorted([e for _, e in s.spans[:-1]], [a for a, _ in each.offsets], side="right"), b)
            for s, each, b in zip(sentences, encodings, bits, strict=True)
        ]

    return *time_call(score), measure_peak_gb(), "a plain batched loop"


def print_comparison(task, ours, theirs, speed, by_sentence=False):
    (bits, seconds, memory, flop), (other_bits, other_seconds, other_memory, other) = ours, theirs
    gaps = [a - b for a, b in zip(bits, other_bits, strict=True)]
    gap = np.nanmax(np.abs([g.sum() for g in gaps] if by_sentence else np.concatenate(gaps)))
    share = f", {flop / seconds / 1e9 / speed:.0%} of matrix speed" if flop else ""
    print(
        f"{task}: gardenpath {seconds:.1f} s, {memory:.2f} GB{share}; {other} {other_seconds:.1f} s, "
        f"{other_memory:.2f} GB; ratio {other_seconds / seconds:.1f}; largest difference {gap:.5f} bits "
        f"per {'sentence' if by_sentence else 'word'}",
        flush=True,
    )


def main(tasks):
    speed = run_in_own_process(measure_matrix_speed)
    print(f"Matrix speed: {speed:.0f} GFLOP/s on {torch.get_num_threads()} threads", flush=True)
    for task in tasks:
        if task == "hu2020":
            stimuli = [(suite, s) for suite in read_suites([SuiteSource(source="hu2020")]) for s in suite.stimuli]
            whole = [stimulus.sentence for _, stimulus in stimuli]
            theirs = run_in_own_process(score_with_minicons, GPT2, None, [sentence.text for sentence in whole])
            print_comparison(
                "hu2020, every word", run_in_own_process(score_with_gardenpath, GPT2, None, whole), theirs, speed
            )
            parts = [mark_needed_words(*pair) for pair in stimuli]
            print_comparison(
                "hu2020, suite outcomes", run_in_own_process(score_with_gardenpath, GPT2, None, parts), theirs, speed
            )
        elif task.startswith("stories="):
            stories = read_word_table(Path(task.removeprefix("stories=")), "word", "item", " ")
            ours = (*run_in_own_process(score_with_gardenpath, GPT2, None, stories)[:3], None)
            print_comparison("Natural Stories", ours, run_in_own_process(score_with_plain_loop, stories), speed)
        else:
            source, method = {"blimp": (GPT2, None), "pll": (ROBERTA, "pll"), "pll-word": (ROBERTA, "pll-word")}[task]
            files = [path for path in datasets.fetch_dataset("blimp") if path.stem in PARADIGMS]
            sentences = list_sentences(read_pairs(PairSource(source=str(path), sample=200) for path in files))
            theirs = run_in_own_process(score_with_minicons, source, method, [sentence.text for sentence in sentences])
            ours = run_in_own_process(score_with_gardenpath, source, method, sentences)
            print_comparison(f"BLiMP, 5 x 200 pairs, {method or 'GPT-2'}", ours, theirs, speed, by_sentence=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["hu2020"])
