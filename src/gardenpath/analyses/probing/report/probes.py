"""What the report says of the probes."""

from collections.abc import Iterator
from functools import partial

from gardenpath.analyses.probing import tables
from gardenpath.analyses.probing.intervals import RESAMPLES
from gardenpath.analyses.probing.report.figures import Reference, draw_by_layer
from gardenpath.analyses.probing.settings import ProbingKeys, get_settings
from gardenpath.corpora.citations import cite_datasets
from gardenpath.io.files import make_file_name
from gardenpath.prose import Claim, count_things, join_with_and
from gardenpath.report.charts import choose_looks
from gardenpath.report.displays import INTERVAL, MODEL_COLUMN, format_level, format_table, show_number, show_text
from gardenpath.report.results import Results
from gardenpath.report.sections import Block, Chart, Contribution, Headline, Number, Paragraph, Section

_RANK = 60
_LABELS = {**MODEL_COLUMN, "Task": show_text("task")}
_CONTROLS = (
    Reference("random_weights_accuracy", "random weights", "--"),
    Reference("control_accuracy", "control task", ":"),
    Reference("word_accuracy", "word’s usual label", "-", is_grey=True),
    Reference("majority_accuracy", "majority label", "-.", is_grey=True),
)
_NAMES_OF_CONTROLS = {
    tables.MAJORITY: "the majority label",
    tables.WORD: "each word’s most frequent label",
    tables.RANDOM_WEIGHTS: "the same network with random weights",
}
_POOLINGS = {"mean": "the mean of its tokens’ states", "first": "its first token’s", "last": "its last token’s"}


def report_on_probes(results: Results[ProbingKeys]) -> Contribution:
    everyone = results.show_all_models()
    claims = list(_describe_method(everyone))
    numbers = {model: _list_numbers(everyone, model) for model in everyone.models}
    if not results.has("probes"):  # The report shows none of the models that were probed.
        return Contribution(rank=_RANK, claims=claims, numbers=numbers)
    draw = partial(
        draw_by_layer, results.select("probes"), "accuracy", "Accuracy", choose_looks(results.models), _CONTROLS
    )
    chart = Chart("probes", "The accuracy of a linear probe at each layer, beside its controls.", draw)
    blocks = [*_explain_linear_probes(results, chart), *_explain_code_lengths(results), *_explain_edge_probes(results)]
    return Contribution(
        rank=_RANK,
        headline=_write_headline(results, chart),
        sections=[Section(blocks, "Probing", "probing", rank=_RANK)],
        statements={model: list(_state_best_layers(results, model)) for model in results.models},
        claims=claims,
        numbers=numbers,
    )


def _write_headline(results: Results[ProbingKeys], chart: Chart) -> Headline:
    best = results.select("probe_best_layers").iloc[0]
    text = (
        f"A linear probe reads {best['task']} from layer {best['layer']} of {best['model']} with an accuracy of "
        f"{best['accuracy']:.1%}. Giving each word its most frequent label reaches {best['word_accuracy']:.1%}."
    )
    meaning = [
        "A probe is a small classifier that is trained to read a label from the states of one layer.",
        "It shows what a layer represents, and not whether the model uses it.",
    ]
    return Headline(text, chart, meaning)


def _explain_linear_probes(results: Results[ProbingKeys], chart: Chart) -> Iterator[Block]:
    yield Paragraph(
        "A linear probe learns to read a label, such as a part of speech, from the states of one layer. Layer 0 holds "
        "the embeddings. An accuracy shows something only as far as it exceeds the controls. In the control task, each "
        "word has one random label, which the probe can only learn by heart. The selectivity is the accuracy minus "
        "that on the control task."
    )
    yield chart
    columns = {
        **_LABELS,
        "Layer": show_number("layer"),
        "Accuracy": show_number("accuracy", 3, INTERVAL),
        "Majority label": show_number("majority_accuracy", 3),
        "Word’s usual label": show_number("word_accuracy", 3),
        "Random weights": show_number("random_weights_accuracy", 3),
        "Control task": show_number("control_accuracy", 3),
        "Selectivity": show_number("selectivity", 3),
    }
    intervals = f"with {format_level(results.study.analysis.level)} confidence intervals"
    caption = f"The linear probe of the layer that did best on the validation sentences, {intervals}."
    yield format_table("probe_best_layers", caption, results.select("probe_best_layers"), columns)
    yield format_table("probes", f"The linear probe of each layer, {intervals}.", results.select("probes"), columns)


def _explain_code_lengths(results: Results[ProbingKeys]) -> Iterator[Block]:
    if not results.has("code_lengths"):
        return
    yield Paragraph(
        "The online code counts the bits that it takes to send the training labels, while the receiver learns a probe "
        "from those already sent. The compression says how many times shorter it is than a code that knows nothing. "
        "It is high where a probe learns the labels from few examples."
    )
    of_control = results.select("code_lengths", labels=tables.CONTROL)[["model", "task", "layer", "compression"]]
    rows = results.select("code_lengths", labels="task").merge(
        of_control.rename(columns={"compression": "of_control"}), validate="one_to_one"
    )
    references = (Reference("of_control", "control task", ":"),)
    draw = partial(draw_by_layer, rows, "compression", "Compression", choose_looks(results.models), references)
    yield Chart("code_lengths", "The compression of the online code at each layer.", draw)
    columns = {
        **_LABELS,
        "Layer": show_number("layer"),
        "Code length (bits)": show_number("code_bits"),
        "Compression": show_number("compression", 2, INTERVAL),
        "Compression of the control task": show_number("of_control", 2),
    }
    yield format_table("code_lengths", "The online code of the training labels at each layer.", rows, columns)


def _explain_edge_probes(results: Results[ProbingKeys]) -> Iterator[Block]:
    if not results.has("edge_probes"):
        return
    yield Paragraph(
        "An edge probe is a small network that is given a learned mix of layers. The expected layer is where, on "
        "average, its score rises as layers are added. The centre of gravity is the mean layer of the mix. If the "
        "concentration is near 0, the mix has equal weights, and its centre says nothing."
    )
    rows, looks = results.select("edge_probes"), choose_looks(results.models)
    caption = "The F1 score of an edge probe that is given the layers from 0 up to each layer."
    yield Chart("edge_probes", caption, partial(draw_by_layer, rows, "f1", "F1", looks))
    draw = partial(draw_by_layer, rows.drop(columns=list(INTERVAL)), "mix_weight", "Weight in the mix", looks)
    yield Chart("edge_mix", "The weight of each layer in the edge probe that is given all layers.", draw)
    columns = {
        **_LABELS,
        "F1, layer 0": show_number("embedding_f1", 3),
        "F1, all layers": show_number("f1", 3),
        "Expected layer": show_number("expected_layer", 2),
        "Centre of gravity": show_number("centre_of_gravity", 2),
        "Concentration (bits)": show_number("concentration_bits", 2),
    }
    yield format_table("edge_layers", "Where the edge probes find each task.", results.select("edge_layers"), columns)


def _state_best_layers(results: Results[ProbingKeys], model: str) -> Iterator[str]:
    for best in results.select("probe_best_layers", model=model).itertuples():
        yield f"A linear probe finds {best.task} best in layer {best.layer} of {model}, with {best.accuracy:.1%}."
        controls = results.select("probe_controls", model=model, task=best.task, layer=best.layer)
        is_beaten = controls["margin_low"] > 0
        if unbeaten := [_NAMES_OF_CONTROLS[name] for name in controls["control"][~is_beaten] if name != tables.CONTROL]:
            yield f"That is not clearly better than {' or '.join(unbeaten)}."


def _describe_method(results: Results[ProbingKeys]) -> Iterator[Claim]:
    probing = get_settings(results.study)
    for task in results.select("probe_tasks").itertuples():
        yield Claim(
            f"Probes for {task.task} ({count_things(task.n_labels, 'label')}) were trained on "
            f"{count_things(task.n_train_examples, 'example')} in {count_things(task.n_train_sentences, 'sentence')} "
            f"of {task.source}, and tested on {count_things(task.n_test_sentences, 'other sentence')}",
            cite_datasets(task.source),
        )
    yield Claim(
        f"A word’s state was {_POOLINGS[probing.pooling]}, and a span’s the mean of its words’. Each layer had a "
        "multinomial logistic regression on its standardised states, which was stopped early on validation sentences"
    )
    controls = [
        name for control, name in _NAMES_OF_CONTROLS.items() if results.select("probe_controls", control=control).size
    ]
    controls.append("a control task with a random label for each word type")
    yield Claim(f"The controls were {join_with_and(controls)}", ("hewitt2019",))
    if probing.code_length:
        yield Claim("The description length of the training labels was measured by the online code", ("voita2020",))
    if probing.edge_probe:
        yield Claim(
            "Edge probes were trained on a scalar mix of the standardised layers up to each layer, for at least "
            f"{count_things(probing.edge_updates, 'update')} of 32 sentences",
            ("tenney2019context", "tenney2019pipeline"),
        )
    yield Claim(f"The probes’ confidence intervals came from {RESAMPLES:,} resamples of the sentences")


def _list_numbers(results: Results[ProbingKeys], model: str) -> dict[str, Number]:
    numbers = {}
    for best in results.select("probe_best_layers", model=model).itertuples():
        name = f"probe_{make_file_name(best.task)}"
        numbers[f"{name}_layer"] = Number(best.layer)
        numbers[f"{name}_accuracy"] = Number(best.accuracy, 3)
        numbers[f"{name}_selectivity"] = Number(best.selectivity, 3)
    return numbers
