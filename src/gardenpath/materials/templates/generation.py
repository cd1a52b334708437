"""Writing the pairs, suites and corpus that a templates file describes."""

import json
import random
from pathlib import Path

from gardenpath.errors import GardenpathError, log
from gardenpath.io.files import make_file_name
from gardenpath.materials.templates.grammar import Template, read_grammar
from gardenpath.stimuli.suites.suite import Items, Suite, infer_circuit
from gardenpath.stimuli.suites.syntaxgym import format_suite
from gardenpath.stimuli.templates.filling import Filler, Filling, fill_patterns
from gardenpath.stimuli.templates.vocabulary import read_vocabulary

_Item = dict[str, list[str]]  # It gives the text of each region, by condition.


def generate_files(path: Path) -> dict[str, str]:
    """Return the text of each file that a templates file describes, by its path in the output folder.

    No sentence of a pair or a suite is in the corpus, so a model trained on it is tested on unseen sentences.
    """
    grammar = read_grammar(path)
    words = read_vocabulary(Path(grammar.vocabulary))
    files: dict[str, str] = {}
    test_sentences: set[str] = set()
    corpus: list[str] = []
    for template in grammar.templates:
        place = f"{path}, template '{template.name}'"
        for key, reason in template.find_idle_settings():
            log.warning(f"{place}: '{key}' has no effect, since {reason}. Leave it out.")
        filler = Filler(template.slots, words, place)
        # The template's name is part of the seed, so that adding a template changes no other.
        rng = random.Random(f"{grammar.seed} {template.name}")
        items = _draw_items(template, filler, rng)
        if template.regions:
            files[f"suites/{make_file_name(template.name)}.json"] = _format_suite(
                template, template.regions, items, place
            )
        else:
            files[f"pairs/{make_file_name(template.name)}.jsonl"] = _format_pairs(template, items)
        for item in items:
            test_sentences |= _collect_sentences(item)
        corpus += _draw_corpus_sentences(template, filler, rng)

    corpus = [sentence for sentence in corpus if sentence not in test_sentences]
    if corpus:
        random.Random(grammar.seed).shuffle(corpus)
        files["corpus.txt"] = "".join(f"{sentence}\n" for sentence in corpus)
    return files


def _draw_items(template: Template, filler: Filler, rng: random.Random) -> list[_Item]:
    """Return as many items as the template asks for, in which no sentence occurs twice."""
    items = []
    sentences_taken: set[str] = set()
    for filling in filler.propose_fillings(template.items, rng):
        item = _build_item(template, filling)
        sentences = _collect_sentences(item)
        conditions_differ = len(sentences) == len(item)
        if conditions_differ and sentences_taken.isdisjoint(sentences):
            sentences_taken |= sentences
            items.append(item)
            if len(items) == template.items:
                return items
    raise GardenpathError(
        f"{filler.place} gives only {len(items)} items whose sentences all differ, not {template.items}. "
        "Add words, or ask for fewer items."
    )


def _draw_corpus_sentences(template: Template, filler: Filler, rng: random.Random) -> list[str]:
    sentences = []
    for _ in range(template.corpus_sentences):
        item = _build_item(template, filler.draw_filling(rng))
        condition = rng.choice(template.grammatical)
        sentences.append(_join_regions(item[condition]))
    return sentences


def _build_item(template: Template, filling: Filling) -> _Item:
    return {condition: fill_patterns(patterns, filling) for condition, patterns in template.patterns.items()}


def _join_regions(regions: list[str]) -> str:
    return " ".join(text for text in regions if text)


def _collect_sentences(item: _Item) -> set[str]:
    return {_join_regions(regions) for regions in item.values()}


def _format_suite(template: Template, regions: list[str], items: list[_Item], place: str) -> str:
    """Return the items as the text of a SyntaxGym file."""
    region_names = {str(number): name for number, name in enumerate(regions, 1)}
    numbered_items: Items = {}
    for number, item in enumerate(items, 1):
        numbered_items[str(number)] = {
            condition: dict(zip(region_names, texts, strict=True)) for condition, texts in item.items()
        }
    circuit = template.circuit or infer_circuit(template.name)
    suite = Suite(template.name, place, region_names, numbered_items, template.predictions, circuit=circuit)
    suite.check()
    return format_suite(suite)


def _format_pairs(template: Template, items: list[_Item]) -> str:
    """Return the items as JSON Lines, with a pair on each line."""
    lines = []
    for item in items:
        record = {"paradigm": template.name, "phenomenon": template.phenomenon or template.name}
        record |= {condition: _join_regions(regions) for condition, regions in item.items()}
        lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    return "".join(lines)
