"""Small models and files for tests. All the text here is model-written."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pandas as pd

from gardenpath.settings import Settings

ROOT = Path(__file__).parent.parent
FIXTURES = Path(__file__).parent / "fixtures"
DEMO = ROOT / "config/demo"
GPT2 = "openai-community/gpt2"
TEXTS = [
    "The baker near the pilots laughs all day.",
    "The baker near the pilots laugh all day.",
    "The baker near the nurse waits all day.",
    "The baker",
    "No singer that thanked the doctor has ever been rich.",
    "We know who the sailor greeted at noon.",
    "Hello",
]


def examples(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"))


def example(page, language):
    return examples(page, language)[0]


def settings_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        yield annotation
        for field in annotation.model_fields.values():
            yield from settings_in(field.annotation)
    for argument in getattr(annotation, "__args__", ()):
        yield from settings_in(argument)


def read_table(path):
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def planned_jobs(result):
    """The rules that Snakemake plans, with their numbers of jobs."""
    stats = (result.stdout + result.stderr).partition("Job stats:")[2].partition("total")[0]
    return {rule: int(n) for rule, n in re.findall(r"(?m)^(\w+) +(\d+) *$", stats) if rule != "all"}


def unigram_arpa(probabilities):
    entries = {"<s>": 1, "</s>": 1 / 16, "<unk>": 1 / 1024} | probabilities
    lines = "".join(f"{math.log10(p):.7f}\t{word}\n" for word, p in entries.items())
    return f"\\data\\\nngram 1={len(entries)}\n\n\\1-grams:\n{lines}\n\\end\\\n"


def suite_json(items, *formulas, name="test", metric="sum"):
    """`items` is a list of {condition: [region, ...]}."""
    width = len(next(iter(items[0].values())))
    return json.dumps(
        {
            "meta": {"name": name, "metric": metric},
            "region_meta": {str(n + 1): f"r{n + 1}" for n in range(width)},
            "predictions": [{"type": "formula", "formula": formula} for formula in formulas],
            "items": [
                {
                    "item_number": number,
                    "conditions": [
                        {
                            "condition_name": c,
                            "regions": [{"region_number": n, "content": t} for n, t in enumerate(texts, 1)],
                        }
                        for c, texts in item.items()
                    ],
                }
                for number, item in enumerate(items, 1)
            ],
        }
    )


def tiny_tokenizer(sentencepiece=False, adds_start=False, specials=True):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
    from transformers import PreTrainedTokenizerFast

    tokenizer = Tokenizer(models.BPE(unk_token="<unk>" if sentencepiece else None))
    byte_level = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first") if sentencepiece else byte_level
    trainer = trainers.BpeTrainer(
        vocab_size=120 if sentencepiece else 330,
        special_tokens=["<unk>", "<s>", "</s>"] if specials else [],
        initial_alphabet=[] if sentencepiece else byte_level.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(TEXTS * 3, trainer)
    if adds_start:
        tokenizer.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 1)])
    names = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"} if specials else {}
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names)


def tiny_transformer(folder, family="gpt2", tokenizer=None, **settings):
    """Random weights, large enough that position and context change every score."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    tokenizer = tokenizer or tiny_tokenizer()
    sizes = {"vocab_size": len(tokenizer), "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, **sizes, bos_token_id=1, eos_token_id=2, pad_token_id=None, **settings)
    network = AutoModelForCausalLM.from_config(config)
    with torch.no_grad():
        for weight in network.parameters():
            if weight.ndim > 1:
                weight.normal_(0, 0.25)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


class PlainLoop:
    """One sentence a pass through the untouched Hugging Face model: what the fast paths must equal."""

    def __init__(self, source, **options):
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(source)
        self.network = AutoModelForCausalLM.from_pretrained(source, **{"dtype": "float32"} | options).eval()

    def ids(self, text):
        return self.tokenizer(text, add_special_tokens=False).input_ids

    def log2_probabilities(self, ids, temperature=1):
        import torch

        with torch.no_grad():
            logits = self.network(torch.tensor([[self.tokenizer.bos_token_id, *ids]])).logits[0]
        return (logits.double() / temperature).log_softmax(-1).numpy() / math.log(2)

    def word_ends(self, text):
        """Token counts of growing prefixes, which needs no offsets."""
        words = text.split()
        return [len(self.ids(" ".join(words[:n]))) for n in range(1, len(words) + 1)]

    def words(self, texts, temperature=1):
        found = []
        for text in texts:
            ids = self.ids(text)
            bits = -self.log2_probabilities(ids, temperature)[range(len(ids)), ids]
            found += [part.sum() for part in np.split(bits, self.word_ends(text)[:-1])]
        return np.array(found)


def random_words(suites, seed=0, gap=3.0):
    """A SIMULATED word table: surprisal is random, and `gap` bits higher on the harder side of each contrast."""
    from gardenpath.stats import design

    random = np.random.default_rng(seed)
    sides = design.sides(design.suite_contrasts(suites, {})).set_index(design.CELL)["side"].to_dict()
    rows = [
        (
            s.sentence.text,
            index,
            word,
            *span,
            random.gamma(4, 2) + gap * (sides.get((suite.name, s.condition, region)) == "harder"),
        )
        for suite in suites
        for s in suite.stimuli
        for index, (word, span, region) in enumerate(zip(s.sentence.words, s.sentence.spans, s.regions, strict=True), 1)
    ]
    words = pd.DataFrame(rows, columns=["sentence", "word_index", "word", "start", "end", "surprisal_bits"])
    return words.assign(plain_bits=words["surprisal_bits"], corrected_bits=np.nan)


def demo_suites():
    from gardenpath.study.materials import SuiteSource
    from gardenpath.suites.reading import read_suites

    return read_suites([SuiteSource(source=str(DEMO / "suites"))])


def experiment_from(path, suites=(), design=None, contrasts=None, analysis=None, **human):
    from gardenpath.human.trials import read_trials
    from gardenpath.stats.responses import prepare
    from gardenpath.study.human import Human
    from gardenpath.study.regression import Analysis

    settings, analysis = Human(source=str(path), **human), analysis or Analysis()
    trials = read_trials(settings, design, analysis.columns)
    return prepare(trials.rows, trials.summary["task"], suites, settings, analysis, design, contrasts)


def table_words(path, sentences, **settings):
    from gardenpath import surprisal
    from gardenpath.models import loading
    from gardenpath.study.models import Table
    from gardenpath.text import Sentence

    model = loading.load(Table(name="table", source=str(path), **settings))
    return surprisal.word_table(model, [Sentence.from_text(text) for text in dict.fromkeys(sentences)])
