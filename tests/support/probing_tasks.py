"""A model-written treebank, tiny networks that can read it, and files of features."""

import numpy as np

from gardenpath.neural.probes.row_files import RowFile

NOUNS = {"baker": "bakers", "pilot": "pilots", "nurse": "nurses", "singer": "singers", "doctor": "doctors"}
VERBS = {"laughs": "laugh", "waits": "wait", "smiles": "smile"}
WORDS = ["The", "the", "near", ".", *NOUNS, *NOUNS.values(), *VERBS, *VERBS.values()]


def conllu_line(number, form, upos="X", features="_", head=0, relation="root", misc="_", *extra):
    return "\t".join(map(str, [number, form, "_", upos, "_", features, head, relation, "_", misc, *extra])) + "\n"


def write_treebank(path, count=150):
    """Write sentences such as `The baker near the pilots laughs.`"""
    rng, blocks = np.random.default_rng(0), []
    for _ in range(count):
        first, second = rng.integers(2, size=2)
        subject, attractor = (list(NOUNS.items())[rng.integers(5)][number] for number in (first, second))
        verb = list(VERBS.items())[rng.integers(3)][first]
        of_subject, of_attractor = (f"Number={['Sing', 'Plur'][number]}" for number in (first, second))
        rows = [
            ("The", "DET", "_", 2, "det"),
            (subject, "NOUN", of_subject, 6, "nsubj"),
            ("near", "ADP", "_", 5, "case"),
            ("the", "DET", "_", 5, "det"),
            (attractor, "NOUN", of_attractor, 2, "nmod"),
            (verb, "VERB", of_subject, 0, "root", "SpaceAfter=No"),
            (".", "PUNCT", "_", 6, "punct"),
        ]
        blocks.append("".join(conllu_line(number, *row) for number, row in enumerate(rows, 1)))
    path.write_text("\n".join(blocks))
    return path


def write_word_network(folder, kind):
    """Save an untrained network of two layers as gardenpath would, and return it."""
    import json

    import safetensors.torch
    import torch

    from gardenpath.models.families import get_family

    settings = {"embedding_size": 12, "hidden_size": 16, "layers": 2, "dropout": 0.1, "chunk_size": 4, "heads": 2}
    vocabulary = ["</s>", "<unk>", *WORDS]
    torch.manual_seed(0)
    network = get_family(kind).build_network(len(vocabulary), settings).eval()
    with torch.no_grad():
        for weight in network.parameters():
            if weight.ndim > 1:
                weight.normal_(0, 0.5)
    folder.mkdir()
    safetensors.torch.save_file(network.state_dict(), folder / "weights.safetensors")
    (folder / "vocabulary.txt").write_text("\n".join(vocabulary))
    corpus = {"source": ["none"], "split_sentences": True, "presentation": "shuffled"}
    history = {"seed": 0, "history": [], "train_tokens": 0}
    (folder / "model.json").write_text(json.dumps({"format": 1, "type": kind, "corpus": corpus, **settings, **history}))
    return network, vocabulary


def write_rows(path, rows):
    file = RowFile.create(path, *rows.shape)
    file.write(0, rows)
    return file


def simulate_classes(count, width, class_count, separation, seed=0):
    """Return SIMULATED features, whose columns are correlated and differ in size, and their labels."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(class_count, count, p=np.arange(1, class_count + 1) / sum(range(class_count + 1)))
    plain = rng.normal(size=(count, width)) + separation * rng.normal(size=(class_count, width))[labels]
    mixed = plain @ (np.eye(width) + 0.1 * rng.normal(size=(width, width)))
    return (mixed * rng.uniform(0.1, 30, width) + 5).astype(np.float32), labels
