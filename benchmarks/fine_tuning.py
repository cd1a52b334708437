"""Fine-tune DistilBERT on CoLA for one epoch, and time gardenpath beside transformers' Trainer on a sample.

python benchmarks/fine_tuning.py [SENTENCES_IN_THE_SAMPLE [SENTENCES_IN_THE_EPOCH]]

The epoch is a whole `gardenpath run` with the default settings. In the comparison, each tool has a process of its
own, and its time runs from loading the model to the last update. Trainer pads each batch to its longest sentence, and
is timed both with random batches, which is its default, and with batches grouped by length.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from gardenpath.corpora.labelled.cola import read_cola_rows

MODEL = "distilbert/distilbert-base-uncased"
STUDY = """models: [{{name: distilbert, type: masked, source: {model}}}]
acceptability: {{source: cola, methods: [fine_tune], epochs: 1, seeds: 1, train_sample: {sample}}}
"""
KILOBYTES_PER_GB = 2**20


def run_epoch(sample):
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "study.yaml")
        study.write_text(STUDY.format(model=MODEL, sample=sample))
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "gardenpath", "run", study, "--out", f"{folder}/out"], check=True)
        seconds = time.perf_counter() - start
        print(pd.read_csv(f"{folder}/out/tables/acceptability.csv").round(3).to_string(index=False))
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / KILOBYTES_PER_GB
    print(f"The whole study took {seconds:.0f} s, and its largest process {memory:.2f} GB.", flush=True)


def prepare_gardenpath(texts, labels):
    from gardenpath.models.huggingface.settings import Masked
    from gardenpath.models.tuning.examples import Example
    from gardenpath.models.tuning.fine_tuning import fine_tune
    from gardenpath.models.tuning.settings import Tuning

    examples = [Example(text, label) for text, label in zip(texts, labels, strict=True)]
    return lambda: fine_tune(Masked(name="distilbert", source=MODEL), examples, {}, Tuning(epochs=1), seed=1)


def prepare_trainer(texts, labels, sampling):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

    def train():
        tokenizer = AutoTokenizer.from_pretrained(MODEL)
        rows = [
            {**tokenizer(text, truncation=True, max_length=128), "labels": label}
            for text, label in zip(texts, labels, strict=True)
        ]
        with tempfile.TemporaryDirectory() as folder:
            arguments = TrainingArguments(
                folder,
                num_train_epochs=1,
                per_device_train_batch_size=32,
                learning_rate=5e-5,
                weight_decay=0.01,
                train_sampling_strategy=sampling,
                save_strategy="no",
                report_to="none",
                disable_tqdm=True,
            )
            model = AutoModelForSequenceClassification.from_pretrained(MODEL)
            Trainer(model, arguments, train_dataset=rows, processing_class=tokenizer).train()

    return train


def measure(prepare, *arguments):
    import transformers.models.distilbert.modeling_distilbert  # so that no import is timed

    transformers.logging.set_verbosity_error()
    train = prepare(*arguments)
    start = time.perf_counter()
    train()
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / KILOBYTES_PER_GB


def compare(size):
    rows = read_cola_rows().query("split == 'train'").sample(size, random_state=1)
    data = rows["sentence"].tolist(), rows["acceptable"].astype(int).tolist()
    tools = {
        "gardenpath": (prepare_gardenpath, *data),
        "Trainer": (prepare_trainer, *data, "random"),
        "Trainer, grouped by length": (prepare_trainer, *data, "group_by_length"),
    }
    for name, call in tools.items():
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
            seconds, memory = pool.submit(measure, *call).result()
        print(f"{name}: {size} sentences in {seconds:.1f} s, with {memory:.2f} GB.", flush=True)


if __name__ == "__main__":
    print(f"{os.cpu_count()} cores")
    run_epoch(sys.argv[2] if len(sys.argv) > 2 else "null")
    compare(int(sys.argv[1]) if len(sys.argv) > 1 else 1280)
