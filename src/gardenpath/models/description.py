"""The sentence of a methods section that says what a model is."""

from gardenpath.corpora.citations import cite_datasets
from gardenpath.models.families import get_family
from gardenpath.models.protocol import ErasureInfo
from gardenpath.models.record import ModelRecord
from gardenpath.models.stored import Manifest
from gardenpath.prose import Claim, count_things, join_with_and


def describe_for_methods(name: str, record: ModelRecord) -> Claim:
    """Return a sentence on what the model is, what it was trained on and how it was scored, with the works to cite."""
    family = get_family(record["family"])
    clauses = [family.describe(name, record)]
    if record["training"]:
        clauses.append(_describe_training_text(record["training"]))
        if "tagging" in record["training"]:
            clauses.append(_describe_tagging(record["training"]))
    if erasure := record.get("erasure"):
        clauses.append(_describe_erasure(erasure))
    if scoring := family.describe_scoring(record):
        clauses.append(scoring)
    if limit := record.get("context_limit"):
        seen = "its own sentence" if isinstance(limit, str) else f"the {count_things(limit, 'word')} before it"
        clauses.append(Claim(f"with each word’s context limited to {seen}"))
    if record.get("temperature", 1) != 1:
        clauses.append(Claim(f"at temperature {record['temperature']:g}"))
    if record["word_boundary"] == "corrected":
        clauses.append(Claim("with the corrected word boundary", ("pimentel2024",)))
    if error := record.get("rounding_error"):
        clauses.append(
            Claim(f"with a mean rounding error of {error['mean_bits']:g} bits per token against {error['against']}")
        )
    citation_keys = dict.fromkeys(key for clause in clauses for key in clause.keys)
    return Claim(", ".join(clause.text for clause in clauses), tuple(citation_keys))


def _describe_erasure(erasure: ErasureInfo) -> Claim:
    rank, layer, method = erasure["rank"], f"layer {erasure['layer']}", erasure["method"].upper()
    if erasure["random"]:
        directions = count_things(rank, "random direction")
        return Claim(f"with {directions} removed from {layer}, as a control for erasing {erasure['task']} by {method}")
    text = f"with {erasure['task']} erased from {layer} by {method}, which removed {count_things(rank, 'direction')}"
    return Claim(text, ("belrose2023" if method == "LEACE" else "ravfogel2020",))


def _describe_training_text(manifest: Manifest) -> Claim:
    sources = manifest["corpus"]["source"]
    text = f"trained on {count_things(manifest['train_tokens'], 'token')} of {join_with_and(sources)}"
    if manifest["corpus"]["presentation"] == "ordered" and len(sources) > 1:
        text += ", in that order"
    return Claim(text, cite_datasets(*sources))


def _describe_tagging(manifest: Manifest) -> Claim:
    words, source = count_things(manifest["tagging"]["train_words"], "word"), manifest["supertags"]
    text = f"also trained to give the supertags of {words} of {source} (loss weight {manifest['supertag_weight']:g})"
    return Claim(text, ("marvin2018", *cite_datasets(source)))
