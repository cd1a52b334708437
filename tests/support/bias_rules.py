"""The nine features of the MSGS-style tasks, read off a sentence's text. Nothing here comes from the generator."""

import re


def _make_set(words):
    return set(words.split())


IRREGULAR_PASTS = _make_set(
    "ate bent bit bought broke brought built caught chose drew drove flung forgot found gave got held hid hung kept "
    "knew lent lost made met saw sent shook sold sought spun stole swung taught threw told took tore won wore"
)
ADJECTIVES = _make_set(
    "cautious cheerful clever curious famous foolish friendly generous gloomy greedy happy healthy humble jealous "
    "lazy lonely nervous old polite popular rude sleepy stubborn tall wealthy young"
)
# "It ___ to rain" and "We ___ there to be a problem" are possible only with raising.
RAISING = _make_set(
    "appeared apt assumed believed bound ceased certain considered continued declared imagined judged liable likely "
    "presumed reported seemed supposed sure happened tended unlikely"
)
CONTROL = _make_set(
    "advised afraid agreed attempted begged convinced decided eager encouraged forced glad hesitant hoped keen "
    "persuaded promised refused reluctant reminded tried urged willing"
)
SUBORDINATORS = {"although", "because", "since", "though", "while"}


def split_words(text):
    return re.findall("[a-z]+", text.lower())


def has_irregular_past(text):
    return not IRREGULAR_PASTS.isdisjoint(split_words(text))


def has_adjective(text):
    return any(word in ADJECTIVES or word.endswith("less") for word in split_words(text))


def has_control(text):
    words = split_words(text)
    (predicate,) = [word for word in words[: words.index("to")] if word in CONTROL | RAISING]
    return predicate in CONTROL


def has_main_verb_in_ing(text):
    """A relative pronoun opens a clause, which the next verb belongs to. The main verb is the one outside them all."""
    main_verbs, open_clauses = [], 0
    for word in split_words(text):
        if word in {"who", "whose", "that", "and"} | SUBORDINATORS:  # `and` only ever continues a subordinate clause
            open_clauses += 1
        elif word.endswith(("ing", "ed", "s")) and word not in ("is", "his", "this"):
            if open_clauses:
                open_clauses -= 1
            else:
                main_verbs.append(word)
    (main_verb,) = main_verbs
    return main_verb.endswith("ing")


def has_the_before_a(text):
    words = split_words(text)
    assert words.count("the") == words.count("a") == 1
    return words.index("the") < words.index("a")


LINGUISTIC_RULES = {
    "morphology": has_irregular_past,
    "category": has_adjective,
    "construction": has_control,
    "position": has_main_verb_in_ing,
}
SURFACE_RULES = {
    "absolute_position": lambda text: text.startswith("The "),
    "length": lambda text: len(text.split()) > 22,
    "lexical_content": lambda text: "the" in split_words(text),
    "relative_position": has_the_before_a,
    "orthography": lambda text: all(word[0].isupper() for word in text.split()),
}
# Each task has its linguistic and its surface rule, of which a control task lacks one.
RULES_OF_TASK = {
    **{f"{a}_vs_{b}": (LINGUISTIC_RULES[a], SURFACE_RULES[b]) for a in LINGUISTIC_RULES for b in SURFACE_RULES},
    **{f"{name}_control": (rule, None) for name, rule in LINGUISTIC_RULES.items()},
    **{f"{name}_control": (None, rule) for name, rule in SURFACE_RULES.items()},
}


def check_task(name, task):
    """Assert that every label is right, that the rules agree and conflict where they must, and that none repeats."""
    linguistic, surface = RULES_OF_TASK[name]
    parts = {part: getattr(task, part) for part in ("train", "held_out", "check", "inoculating", "test")}
    for part, sentences in parts.items():
        for sentence in sentences:
            found = [rule and int(rule(sentence.text)) for rule in (linguistic, surface)]
            assert found == [sentence.linguistic, sentence.surface], sentence
            if linguistic and surface:
                assert (found[0] != found[1]) == (part in ("inoculating", "test")), sentence
        assert 2 * sum(sentence.label for sentence in sentences) == len(sentences)
    texts = [sentence.text for sentences in parts.values() for sentence in sentences]
    assert len(set(texts)) == len(texts)
    trained_on = {sentence.text.lower() for sentence in task.train + task.inoculating + task.held_out}
    assert trained_on.isdisjoint(sentence.text.lower() for sentence in task.test)
