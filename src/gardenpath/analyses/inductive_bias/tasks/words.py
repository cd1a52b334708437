"""The vocabulary of the MSGS-style tasks. It is model-written, and is not that of Warstadt et al. (2020).

Every noun, adjective and modifier begins with a consonant, so that `a` can stand before it. The words that decide a
linguistic label differ between training and test, and those of the two labels are about equally long.
"""

from gardenpath.stimuli.templates.vocabulary import Word

_IN_BOTH_SPLITS = {
    "person": "teacher doctor lawyer dentist driver tutor coach nurse manager barber tailor gardener banker "
    "plumber painter guard pilot baker clerk dancer builder trainer surgeon butler",
    "people": "students clients guests neighbors cousins friends tenants partners visitors colleagues parents sisters",
    "thing": "basket box bottle lamp bucket clock mirror vase helmet ladder drum blanket hammer kettle pillow rope",
    "regular past": "warned thanked praised blamed joined helped hugged scolded annoyed rescued ignored insulted "
    "admired surprised pushed phoned",
    "conjunction": "because although since though",
    # These can follow both a control and a raising predicate.
    "infinitive": "trust respect support obey tolerate avoid",
    "preposition": "with near beside",
}
_IN_ONE_SPLIT = {
    "train": {
        "adjective": "famous nervous wealthy lazy careless friendly polite clever popular greedy curious lonely",
        "noun modifier": "village school company hospital family prison museum factory hotel theater college circus",
        "office": "mayor president captain treasurer governor bishop king director",
        "subject control": "tried agreed decided",
        "subject raising": "seemed happened continued",
        "object control": "persuaded reminded urged forced",
        "object raising": "believed assumed declared judged",
        "control adjective": "willing afraid glad",
        "raising adjective": "likely bound sure",
    },
    "test": {
        "adjective": "cheerful jealous gloomy tall generous foolish sleepy humble stubborn rude cautious healthy",
        "noun modifier": "city church library palace bank stadium clinic harbor campus casino railway festival",
        "office": "chairman secretary sheriff dean queen chancellor pope commander",
        "subject control": "refused hoped attempted",
        "subject raising": "appeared tended ceased",
        "object control": "convinced advised begged encouraged",
        "object raising": "considered presumed imagined reported",
        "control adjective": "reluctant keen hesitant",
        "raising adjective": "certain unlikely liable",
    },
}
# Each of these takes a thing as its object, and is given with its past tense.
_IRREGULAR_VERBS = {
    "train": "buy/bought take/took hide/hid break/broke catch/caught keep/kept choose/chose send/sent win/won "
    "swing/swung make/made seek/sought",
    "test": "sell/sold bring/brought steal/stole lose/lost throw/threw hold/held shake/shook forget/forgot "
    "draw/drew fling/flung hang/hung get/got",
}
# Each of these takes a person as its object, and forms the present with -s and the participle with -ing.
_REGULAR_VERBS = "call visit greet follow question answer interrupt defend assist contact entertain mock"


def list_words(split: str) -> list[Word]:
    """Return the words of the split `train` or `test`. Each has the features `category` and `lemma`."""
    words = []
    for category, spellings in (_IN_BOTH_SPLITS | _IN_ONE_SPLIT[split]).items():
        words += [_make_word(spelling, category, lemma=spelling) for spelling in spellings.split()]
    for forms in _IRREGULAR_VERBS[split].split():
        lemma, past = forms.split("/")
        words += [_make_word(lemma, "plural present", lemma), _make_word(past, "irregular past", lemma)]
    for lemma in _REGULAR_VERBS.split():
        words += [_make_word(f"{lemma}s", "singular present", lemma), _make_word(f"{lemma}ing", "participle", lemma)]
    return words


def _make_word(spelling: str, category: str, lemma: str) -> Word:
    return Word(spelling, {"category": frozenset([category]), "lemma": frozenset([lemma])})
