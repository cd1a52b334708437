"""The report's view of the sentences word by word, which `browser.js` draws."""

from pathlib import Path

import pandas as pd

from gardenpath.analyses.keys import CommonKeys
from gardenpath.report.measures.wording import Wording
from gardenpath.report.results import Results
from gardenpath.report.sections import Block, Paragraph, Widget

_HOW_TO_BROWSE = (
    "Open a group and then one of its entries, to see each word’s surprisal in bits. If a reading time is shaded, "
    "the study tests it. The value of a phrase stands under its first word."
)
_HOW_TO_READ_PARSES = (
    " Under a sentence stands each RNNG’s most probable parse before and after the first word of each tested region, "
    "with its share of the probability. A phrase without a closing bracket is still open."
)


def show_words(results: Results[CommonKeys]) -> list[Block]:
    explanation = _HOW_TO_BROWSE + _HOW_TO_READ_PARSES if results.has("parses") else _HOW_TO_BROWSE
    script = Path(__file__).with_name("browser.js")
    return [Paragraph(explanation), Widget("browser", script, _collect_browser_data(results))]


def _collect_browser_data(results: Results[CommonKeys]) -> dict[str, object]:
    """Return each item's sentences, and each sentence's words with their times and surprisals."""
    models = list(results.select("surprisal")["model"].unique())
    words = _join_times_to_surprisals(results, models)
    # browser.js reads these by position. A model's column is named by its number, since its name could be `word`.
    cells = words[["word", "critical", "rt_ms", "n", *range(len(models))]]
    plain_cells = cells.astype(object).where(cells.notna(), None).to_numpy().tolist()
    rows_of_sentence = words.groupby("sentence", sort=False).indices
    return {
        "models": models,
        "timeLabel": Wording(results.study.measure).reword("Simulated RT (ms)" if results.simulated else "RT (ms)"),
        "suites": _list_items(results, list(rows_of_sentence)),
        "sentences": [[plain_cells[row] for row in rows] for rows in rows_of_sentence.values()],
        "parses": _list_critical_parses(results, words, list(rows_of_sentence)),
    }


def _list_critical_parses(
    results: Results[CommonKeys], words: pd.DataFrame, sentences: list[str]
) -> dict[int, list[list[object]]]:
    """Return, by the sentence's number, each RNNG's best parse on either side of a critical region's first word."""
    if not results.has("parses"):
        return {}
    key = ["sentence", "word_index"]
    best = results.select("parses", rank=1).astype({"sentence": "str"})
    is_tested_on_people = words["critical"].eq(True)
    critical = set(words.loc[is_tested_on_people, key].itertuples(index=False, name=None))
    critical |= set(best.loc[best["critical"], key].itertuples(index=False, name=None))
    parses = {(row.model, row.sentence, row.word_index): row for row in best.itertuples()}
    number_of = {text: number for number, text in enumerate(sentences)}
    listed: dict[int, list[list[object]]] = {}
    for (model, sentence, index), after in parses.items():
        if (sentence, index) in critical and (sentence, index - 1) not in critical:
            for when, row in (("before", parses.get((model, sentence, index - 1))), ("after", after)):
                if row is not None:  # nothing comes before a sentence's first word
                    cells = [f"{model}, {when} “{after.word}”", round(row.probability, 2), row.parse]
                    listed.setdefault(number_of[sentence], []).append(cells)
    return listed


def _join_times_to_surprisals(results: Results[CommonKeys], models: list[str]) -> pd.DataFrame:
    key = ["sentence", "word_index"]
    bits = results.select("surprisal").pivot(index=[*key, "word"], columns="model", values="surprisal_bits")[models]
    words = bits.round(1).set_axis(range(len(models)), axis=1).reset_index()
    times = results.tables.get("word_times", pd.DataFrame(columns=[*key, "rt_ms", "n", "critical"]))
    times = times.drop_duplicates(key).astype({"word_index": int, "rt_ms": float})
    times["rt_ms"] = times["rt_ms"].round() if results.study.measure.is_time else times["rt_ms"].map(_keep_three_digits)
    return words.merge(times.drop(columns="word", errors="ignore"), how="left", validate="one_to_one")


def _list_sentences_of_texts(results: Results[CommonKeys]) -> dict[str, list[str]]:
    if not results.has("texts"):
        return {}
    names = results.select("surprisal").groupby("text")["sentence"].unique()
    return {text: list(names[text]) for text in results.select("texts")["text"]}


def _keep_three_digits(value: float) -> float:
    return float(f"{value:.3g}")


def _list_items(results: Results[CommonKeys], sentences: list[str]) -> list[object]:
    """Return each suite with its items, and each item with its conditions and the numbers of their sentences."""
    number_of = {text: number for number, text in enumerate(sentences)}
    suites: dict[str, dict[str, list[tuple[str, int]]]] = {}
    in_suites = set()
    for suite, item, condition, text in results.select("stimuli").itertuples(index=False):
        if text in number_of:  # a natural text is shown sentence by sentence instead
            suites.setdefault(suite, {}).setdefault(item, []).append((condition, number_of[text]))
            in_suites.add(text)
    listed: list[object] = [(suite, list(items.items())) for suite, items in suites.items()]
    sentences_of_text = _list_sentences_of_texts(results)
    if sentences_of_text:
        texts = [(text, [(name, number_of[name]) for name in names]) for text, names in sentences_of_text.items()]
        listed.append(("Texts", texts))
    fillers = sorted(number_of.keys() - in_suites - {name for names in sentences_of_text.values() for name in names})
    if fillers:
        listed.append(("Fillers", [(str(item), [("", number_of[text])]) for item, text in enumerate(fillers, 1)]))
    return listed
