"""A sample of every layout that gardenpath reads. The sentences are model-written, and the times are simulated.

Each participant's identifier, and each answer to a form, holds one of the `SECRETS`.
"""

import json
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import ibex_files as ibex
import program_logs as logs
from builders import FIXTURES
from experiments import table_words
from program_logs import save_rows
from task_files import TASK_FILES

from gardenpath import annotate, compute_measures, load_model, read_trials
from gardenpath.models.cloze.settings import Cloze
from gardenpath.models.loading import load_scorer
from gardenpath.models.surprisal import tabulate_surprisals
from gardenpath.stimuli.pairs.reading import read_pairs
from gardenpath.stimuli.pairs.settings import PairSource
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.stimuli.suites.settings import SuiteSource
from gardenpath.text import Sentence

SECRETS = ("SECRET", "8675309", "0f" * 16, str(ibex.START))


class Sample(NamedTuple):
    family: str
    text: str
    read: Callable  # takes the path of a copy, and returns a list of rows
    format: str = ""  # as the summary of a results file names it
    delimiter: str | None = ","  # None if a spreadsheet would not open the file as a table
    has_header: bool = True


def simulate(people=2, maze=False):
    experiment = logs.simulate_experiment(5, people=people, maze=maze)
    return {f"8675309{number}": trials for number, trials in enumerate(experiment.values())}


SELF_PACED, MAZE, ALONE = simulate(), simulate(maze=True), simulate(people=1)


def iterate_trials(experiment):
    """Yield the labels that an experimenter would log, and the trial."""
    for person, trials in experiment.items():
        for trial in trials:
            yield {"subject": person, "email": "SECRET@x", "item": trial.item, "condition": trial.condition}, trial


def iterate_words(experiment):
    for labels, trial in iterate_trials(experiment):
        for index, (word, time, _, score) in enumerate(trial.list_steps(), 1):
            yield (
                labels
                | {"sentence": trial.sentence, "word_number": index, "word": word, "rt": time}
                | ({} if score is None else {"correct": score})
            )


def list_submissions(experiment, build_trial):
    form = ibex.build_line("Form", 99, [("Field name", "name"), ("Field value", "SECRET, Ann")])
    return [[form, *(line for trial in trials for line in build_trial(trial))] for trials in experiment.values()]


def build_dashed(trial):
    questions = [] if trial.answer is None else [ibex.build_question(trial.item, int(trial.answer))]
    return [*ibex.build_dashed(trial.item, trial.sentence, trial.times), *questions]


def build_maze(trial, **options):
    wrong_at = trial.choices.index(False) if False in trial.choices else None
    return ibex.build_maze(trial.item, trial.sentence, trial.times, wrong_at, **options)


def build_controller(trial):
    return ibex.embed_in_pcibex(ibex.build_dashed(trial.item, trial.sentence, trial.times), id="SECRET")


def build_one_line(trial):
    lists = [" ".join(map(str, values)) for values in (range(1, len(trial.words) + 1), trial.words, trial.times)]
    fields = [("Reading time", lists[2]), ("Newline?", "false"), ("Sentence (or sentence MD5)", trial.sentence)]
    return [ibex.build_event(trial.item, "Controller-DashedSentence", "c", *lists[:2], 0, fields, id="SECRET")]


def build_key_presses(trial):
    clock = list(accumulate(trial.times, initial=1000))
    events = [("Key", f"w{number}", "PressedKey", " ", time) for number, time in enumerate(clock)]
    events = [("PennController", 0, "_Trial_", "Start", 0), *events, ("PennController", 0, "_Trial_", "End", clock[-1])]
    return [ibex.build_event(trial.item, *event, id="SECRET", sentence=trial.sentence) for event in events]


def list_sentence_rows(describe, experiment=SELF_PACED):
    """`describe` returns the rows of a trial. A row for its question follows them."""
    rows = []
    for labels, trial in iterate_trials(experiment):
        rows += [labels | row for row in describe(trial)]
        if trial.answer is not None and not trial.choices:
            rows.append(labels | {"trial_type": "html-button-response", "rt": 1900, "correct": trial.answer})
    return rows


def save_with_json_cells(rows):
    return save_rows([{k: json.dumps(v) if isinstance(v, list) else v for k, v in row.items()} for row in rows])


def describe_segments(trial):
    presses = zip(["____", *trial.words], [2000, *trial.times], strict=True)
    return [{"trial_type": "spr", "results": [{"rt": time, "segment": word} for word, time in presses]}]


def describe_lists(trial):
    reached = [*trial.choices, False].index(False) + 1
    answers = list(map(int, trial.choices[:reached]))
    return [{"trial_type": "maze", "words": trial.words, "rt": trial.times[:reached], "correct": answers}]


def describe_word_rows(trial):
    times = [2000, *trial.times]
    presses = enumerate(zip(["", *trial.words], times, accumulate(times), strict=True))
    return [
        {"rt_sentence": total, "rt_word": time, "word": word, "word_number": index, "sentence": trial.sentence}
        for index, (word, time, total) in presses
    ]


def describe_screens(trial):
    rows = []
    for index, time in enumerate(trial.times):
        shown = [word if place == index else "_" * len(word) for place, word in enumerate(trial.words)]
        rows.append({"trial_type": "html-keyboard-response", "stimulus": f"<p>{' '.join(shown)}</p>", "rt": time})
    return rows


def describe_magpie(trial):
    return [{"phrase": trial.sentence, "times": "|".join(map(str, trial.times))}]


def spread(name, values):
    return {name.format(number): value for number, value in enumerate(values, 1)}


def save_wide(describe):
    return save_rows([labels | describe(trial) for labels, trial in iterate_trials(SELF_PACED)])


def write_linger():
    lines = []
    for labels, trial in iterate_trials(ALONE):
        start = f"{labels['subject']} pond {trial.item} {trial.condition}"
        lines += [f"{start} {index} {word} - {time}" for index, (word, time, _, _) in enumerate(trial.list_steps())]
        lines += [] if trial.answer is None else [f"{start} ? Y {trial.answer:d} 1900"]
    return "\n".join(lines) + "\n"


def write_dmdx():
    lines = ["", "Subjects incorporated to date: 002", "Data file started on machine SECRET"]
    for number, (person, trials) in enumerate(MAZE.items(), 1):
        lines += ["*" * 70, f"Subject {number}, 03/02/2021 09:00:00 on SECRET, refresh 16.67ms, ID {person}"]
        lines.append("  Item       RT")
        for trial in trials:
            for index, (_, time, _, score) in enumerate(trial.list_steps()):
                lines.append(f"{trial.item:>4}{index:02} {time + 0.25 if score else -time - 0.25:9.2f}")
    return "\n".join(lines) + "\n"


def pick(rows, *names):
    return [{name: row[name] for name in names} for row in rows]


WORDS = list(iterate_words(SELF_PACED))
BY_ITEM = sorted(iterate_words(ALONE), key=lambda row: row["item"])
STIMULI = save_rows([row for row in pick(BY_ITEM, "item", "sentence", "word_number") if row.pop("word_number") == 1])
POSITIONS = save_rows(pick(WORDS, "subject", "item", "word_number", "rt"))


def save_beside(path, name, text):
    (path.parent / name).write_text(text, "utf-8")
    return path.parent / name


def list_rows(table):
    return table.astype(object).where(table.notna(), None).to_dict("records")


def read_results(path, **settings):
    return list_rows(read_trials(path, **settings))


def read_with_stimuli(path):
    return read_results(path, stimuli=save_beside(path, "stimuli.csv", STIMULI))


def read_as_stimuli(path):
    return read_results(save_beside(path, "positions.csv", POSITIONS), stimuli=path)


def read_as_lists(path):
    rows = [row | {"list": 1 + int(row["subject"]) % 2} for row in pick(WORDS, "subject", "item", "word", "rt")]
    return read_results(save_beside(path, "words.csv", save_rows(rows)), lists=path)


def read_suite(path):
    return [[suite.region_names, suite.items] for suite in read_suites([SuiteSource(source=str(path), name="s")])]


def read_pair_texts(path, **settings):
    return [[pair.good.text, pair.bad.text] for pair in read_pairs([PairSource(source=str(path), **settings)])]


def look_up_surprisals(path):
    return list_rows(table_words(path, logs.SENTENCES)[["word", "surprisal_bits"]])


def look_up_cloze(path):
    model = load_scorer(Cloze(name="people", source=str(path)))
    sentences = [Sentence.from_text(f"{context} {word}.") for context, word, _ in COMPLETIONS]
    return list_rows(tabulate_surprisals(model, sentences)[["word", "surprisal_bits"]])


def annotate_words(path):
    options = {"word_column": "word", "text_column": "item", "index_column": "word_number", "language": "none"}
    table = annotate(load_model(FIXTURES / "weather.arpa"), path, **options)
    return list_rows(table[["surprisal_bits", "length", "length_lag1"]])


def sample_results(family, text, format_name=None, delimiter=",", *, has_header=True, read=read_results):
    return Sample(family, text, read, format_name or family, delimiter, has_header)


def sample_ibex(build_trial, format_name, experiment=SELF_PACED, **options):
    text = ibex.write_results(*list_submissions(experiment, build_trial), **options)
    return sample_results("Ibex", text, format_name, has_header=False)


sample_program = partial(sample_results, "programs")
RESULTS = {
    "Ibex Maze": sample_ibex(build_maze, "Ibex", MAZE),
    "Ibex Maze before 2020": sample_ibex(partial(build_maze, time_name="Reading time"), "Ibex", MAZE),
    "Ibex DashedSentence": sample_ibex(build_dashed, "Ibex"),
    "Ibex raw_results": sample_results(
        "Ibex", ibex.write_raw_results(*list_submissions(SELF_PACED, build_dashed)), delimiter=None
    ),
    "PCIbex controller": sample_ibex(build_controller, "PCIbex", only_changes=True),
    "PCIbex line per sentence": sample_ibex(build_one_line, "PCIbex"),
    "PCIbex key presses": sample_ibex(build_key_presses, "PCIbex"),
    "jsPsych lists": sample_results("jsPsych", save_with_json_cells(list_sentence_rows(describe_lists, MAZE))),
    "jsPsych plugin-spr": sample_results("jsPsych", save_with_json_cells(list_sentence_rows(describe_segments))),
    "jsPsych plugin-spr as JSON": sample_results(
        "jsPsych", json.dumps(list_sentence_rows(describe_segments)).replace('{"subject', '\n{"subject'), delimiter=None
    ),
    "jsPsych row per word": sample_results("jsPsych", save_rows(list_sentence_rows(describe_word_rows))),
    "jsPsych masked screens": sample_results("jsPsych", save_rows(list_sentence_rows(describe_screens))),
    "magpie": sample_results("jsPsych", save_rows(list_sentence_rows(describe_magpie)), "magpie"),
    "Linger": sample_results("Linger and DMDX", write_linger(), "Linger", " ", has_header=False),
    "DMDX": sample_results("Linger and DMDX", write_dmdx(), "DMDX", " ", has_header=False, read=read_with_stimuli),
    "wide with sentences": sample_results(
        "wide table", save_wide(lambda trial: {"sentence": trial.sentence} | spread("rt{}", trial.times))
    ),
    "wide with words": sample_results(
        "wide table", save_wide(lambda trial: spread("word{}", trial.words) | spread("RT {}", trial.times))
    ),
    "wide from PsychoPy": sample_results(
        "wide table",
        save_wide(
            lambda trial: (
                {"sentence": trial.sentence, "trials.thisN": trial.item, "psychopyVersion": "2026.2.5"}
                | spread("key_resp_{}.rt", [time / 1000 for time in trial.times])
            )
        ),
    ),
    "E-DataAid": sample_program(logs.write_eprime_export(SELF_PACED), "E-Prime", "\t"),
    "E-Prime log": sample_program(logs.write_eprime_log(ALONE), "E-Prime", None),
    "Gorilla 1": sample_program(logs.write_gorilla(MAZE), "Gorilla"),
    "Gorilla 2": sample_program(logs.write_gorilla(SELF_PACED, builder=2), "Gorilla"),
    "Gorilla Reading zone": sample_program(logs.write_gorilla(SELF_PACED, reading_zone="running"), "Gorilla"),
    "Inquisit": sample_program(logs.write_inquisit(SELF_PACED), "Inquisit", "\t"),
    "JESPR": sample_program(logs.write_jespr(SELF_PACED), "JESPR"),
    "lab.js": sample_program(logs.write_labjs(ALONE), "lab.js"),
    "lab.js on JATOS": sample_program(logs.write_labjs_jatos(SELF_PACED), "lab.js", None),
    "OpenSesame": sample_program(logs.write_opensesame(SELF_PACED), "OpenSesame"),
    "OSWeb": sample_program(logs.write_osweb(SELF_PACED), "OpenSesame", None),
    "PsychoPy": sample_program(logs.write_psychopy(SELF_PACED), "PsychoPy"),
    "Pavlovia": sample_program(logs.write_psychopy(MAZE, online=True), "PsychoPy"),
    "PsyToolkit": sample_program(logs.write_psytoolkit(ALONE), "PsyToolkit", " ", has_header=False),
    "Expyriment": sample_results("tidy table", logs.write_expyriment(ALONE)),
    "tidy maze": sample_results("tidy table", save_rows(iterate_words(MAZE))),
    "tidy words": sample_results("tidy table", save_rows(pick(WORDS, "subject", "item", "word", "rt"))),
    "tidy positions": sample_results("tidy table", POSITIONS, read=read_with_stimuli),
}

REGIONS = [
    (1, "easy", "The owl that Zoë fed", "slept", "all day."),
    (1, "hard", "The owl Zoë fed", "slept", "all day."),
    (2, "easy", "None of the voles, we hear,", "hid", "there."),
    (2, "hard", "None of the voles", "hid", "there."),
]
PAIRS = [("Otters juggle.", "Otters juggles."), ("Zoë, I hear, waits.", "Zoë, I hear, wait."), ("It is.", "It are.")]
LABELLED = [(sentence, 1 - place) for pair in PAIRS for place, sentence in enumerate(pair)]
COMPLETIONS = [("Owls hunt", "voles", 3), ("Owls hunt", "mice", 1), ("Zoë, I hear, saw", "none", 4)]
BITS = [row | {"surprisal": row["rt"] / 80} for row in BY_ITEM]


def sample_suite(describe):
    rows = [{"item": item, "condition": name} | row for item, name, *texts in REGIONS for row in describe(texts)]
    return Sample("suites", save_rows(rows), read_suite)


def sample_pairs(header, rows, delimiter=","):
    text = save_rows([dict(zip(header, row, strict=True)) for row in rows], sep=delimiter)
    return Sample("pairs", text, read_pair_texts, delimiter=delimiter)


def sample_cloze(describe):
    rows = [{"context": context} | row for context, word, count in COMPLETIONS for row in describe(word, count)]
    return Sample("cloze", save_rows(rows), look_up_cloze)


FIXATIONS = [
    {"subject": row["subject"], "trial": row["item"], "item": row["item"], "area": row["word_number"]}
    | {"word": row["word"], "duration": row["rt"] // 2}
    for row in WORDS
    for _ in range(row["rt"] % 3)  # A word is skipped, fixated or refixated.
]
AREAS = [
    {"RECORDING_SESSION_LABEL": row["subject"], "TRIAL_INDEX": row["item"], "item": row["item"]}
    | {"IA_ID": row["word_number"], "IA_LABEL": row["word"], "IA_SKIP": int(row["rt"] % 3 == 0)}
    | dict.fromkeys(["IA_FIRST_RUN_DWELL_TIME", "IA_DWELL_TIME"], row["rt"] if row["rt"] % 3 else ".")
    for row in WORDS
]
TEXT_ROWS = save_rows(pick(WORDS, "subject", "item", "word_number", "word", "rt")).replace("item", "text_id", 1)
TARGETS = [{"before": texts[0], "word": texts[1], "n400": item - 1.5} for item, _, *texts in REGIONS]


def read_eye_movements(path):
    table = read_results(path, measure="gaze", stimuli=save_beside(path, "stimuli.csv", STIMULI))
    return table + list_rows(compute_measures(path))


def read_as_texts(path):
    stimuli = {"source": path, "columns": {"text": "item"}}
    return read_results(save_beside(path, "texts.csv", TEXT_ROWS), stimuli=stimuli, task="self_paced")


MEASURED = {
    "fixations": Sample("eye movements", save_rows(FIXATIONS), read_eye_movements),
    "interest areas": Sample("eye movements", save_rows(AREAS, sep="\t"), read_eye_movements, delimiter="\t"),
    "words of texts": Sample("texts", TEXT_ROWS, partial(read_results, task="self_paced")),
    "table of texts": Sample("texts", STIMULI, read_as_texts),
    "amplitudes": Sample("ERPs", save_rows(TARGETS), partial(read_results, measure="n400", context="before")),
}
OTHERS = {
    "stimuli by sentence": Sample("stimuli", STIMULI, read_as_stimuli),
    "stimuli by word": Sample("stimuli", save_rows(pick(BY_ITEM, "item", "word_number", "word")), read_as_stimuli),
    "lists": Sample(
        "stimuli",
        save_rows([{"list": n, "item": i, "condition": "ab"[(n + i) % 2]} for n in (1, 2) for i in range(1, 7)]),
        read_as_lists,
    ),
    "suite with region columns": sample_suite(lambda texts: [dict(zip(["start", "verb", "end"], texts, strict=True))]),
    "suite with region rows": sample_suite(lambda texts: [{"region": n, "content": t} for n, t in enumerate(texts, 1)]),
    "suite with markers": sample_suite(lambda texts: [{"sentence": " | ".join(texts)}]),
    "suite with critical words": sample_suite(lambda texts: [{"sentence": " ".join(texts), "critical word": texts[1]}]),
    "suite with positions": sample_suite(
        lambda texts: [{"sentence": " ".join(texts), "critical_position_from_1": len(texts[0].split()) + 1}]
    ),
    "pairs": sample_pairs(["good", "bad"], PAIRS),
    "numbered pairs": sample_pairs(["Grammatical 1", "Ungrammatical 1"], PAIRS),
    "labelled sentences": sample_pairs(["sentence", "acceptable"], LABELLED),
    "RuBLiMP": sample_pairs(
        ["id", "source_sentence", "target_sentence", "phenomenon", "PID"],
        [(number, *pair, "Agreement", "sv") for number, pair in enumerate(PAIRS)],
    ),
    "MultiBLiMP": sample_pairs(["sen", "wrong_sen", "phenomenon"], [(*pair, "SV-P") for pair in PAIRS], "\t"),
    "CLiMP": sample_pairs(["", *"0123"], [(number, "agr", "sv", *row) for number, row in enumerate(LABELLED)]),
    "nested pairs": Sample(
        "pairs", json.dumps(PAIRS, indent=1), partial(read_pair_texts, columns={"good": "1"}), "", None
    ),
    "surprisal by word": Sample(
        "surprisals",
        save_rows(pick(BITS, "sentence", "word_number", "word", "surprisal")).replace("surprisal", "bits"),
        look_up_surprisals,
    ),
    "lm-zoo": Sample(
        "surprisals",
        save_rows(pick(BITS, "item", "word_number", "word", "surprisal"), sep="\t").replace(
            "item\tword_number\tword", "sentence_id\ttoken_id\ttoken"
        ),
        look_up_surprisals,
        delimiter="\t",
    ),
    "cloze completions": sample_cloze(lambda word, count: [{"target": "voles", "response": word}] * count),
    "cloze tallies": sample_cloze(lambda word, count: [{"response": word, "count": count, "total": 4}]),
    "cloze probabilities": sample_cloze(lambda word, count: [{"word": word, "cloze": count / 4, "n_responses": 4}]),
    "annotate": Sample("annotate", save_rows(WORDS), annotate_words),
}
TASKS = {name: Sample("tasks", text, read, delimiter=mark) for name, (text, read, mark) in TASK_FILES.items()}
SAMPLES = RESULTS | OTHERS | TASKS
