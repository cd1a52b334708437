"""A sample of each file of fill-in items or labelled examples, with its reader. The sentences are model-written."""

import json
from functools import partial

from gardenpath.analyses.cloze.reading import read_entry
from gardenpath.analyses.cloze.settings import FillInSource
from gardenpath.analyses.inductive_bias.tasks.building import build_task
from gardenpath.analyses.inductive_bias.tasks.entries import TaskEntry
from gardenpath.analyses.inductive_bias.tasks.task import PARTS, Amounts
from gardenpath.analyses.understanding.examples import read_examples
from gardenpath.corpora.labelled.reading import read_test_sentences
from gardenpath.corpora.labelled.settings import LabelledSource

BLANKS = """item,group,sentence,answer,candidates
1,verb,"Zoë, I hear, ___ owls.",feeds,feeds|feed
2,verb,The otters ___ here.,are|were,is|are|were
3,number,An owl has ___ wings.,2,2|3|1000
"""
NUMERSENSE = 'owls have <mask> wings.\ttwo\nvoles, we hear, have <mask> gills.\tno\na "trio" is <mask> owls.\tthree\n'
FACTS = [
    {"masked_sentences": ["Zoë was born in [MASK]."], "obj_label": "Oslo", "pred": "born"},
    {"masked_sentences": ["Owls fly.", "They eat [MASK]."], "obj_label": "voles", "pred": "eats"},
]
INFERENCE = """item\tcontext_s1\tcontext_s2\texpected\twithin_category\tbetween_category\tconstraint
0\tIt hooted.\tIt was an\towl\teagle\totter\tH
1\tIt swam, and dived.\tZoë saw an\totter\teel\towl\tL
"""
ROLES = """item\tcontext\texpected\texp_cloze\ttarget
7-a\twhich vole the owl had\teaten|seen\t0.5\teaten
7-b\twhich owl the vole had\tfled from\t0.1\teaten
"""
NEGATION = """item\tcontext_aff\tcontext_neg\ttarget_aff\ttarget_neg
0\tA vole is (a|an)\tA vole is not (a|an)\trodent\towl
1\tAn oak is (a|an)\tAn oak is not (a|an)\ttree\teel
"""
AMBIGUOUS = """sentence,split,linguistic,surface
The owl near the fox sleeps.,train,1,1
The owl near the fox sleep.,train,0,0
"Zoë, near the hen, waits.",train,1,1
"Zoë, near the hen, wait.",train,0,0
The owl near the foxes sleeps.,test,1,0
The owl near the foxes sleep.,test,0,1
"""
WIC = """word,sentence1,sentence2,label
bank,"Zoë, I hear, robbed a bank.",The bank is steep.,false
owl,An owl hooted.,We saw an owl.,true
"""
COPA = """premise,choice1,choice2,question,label
It rained.,"Zoë ran, and hid.",It was dry.,effect,0
The vole hid.,I slept.,An owl came.,cause,1
"""
BOOLQ = [
    {"passage": "Owls hunt voles, says Zoë.", "question": "do owls hunt", "label": True, "idx": 0},
    {"passage": "Otters swim.", "question": "do otters fly", "label": False, "idx": 1},
]
LABELLED = """sentence,label,split,phenomenon
The owl near the fox sleeps.,1,train,agreement
The owl near the fox sleep.,0,train,agreement
"Zoë, near the hens, waits.",1,test,agreement
"Zoë, near the hens, wait.",0,test,agreement
Who did Ann say met Bo?,1,test,that-trace
"""
RATINGS = """participant,sentence,rating
1,"Zoë, I hear, waits.",7
1,"Zoë, I hear, wait.",2.5
1,Owls hunt.,6
1,Owls hunts.,1
2,"Zoë, I hear, waits.",5
2,"Zoë, I hear, wait.",3
2,Owls hunt.,4.5
2,Owls hunts.,2
"""


def save_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read_blanks(path):
    items = [item for test in read_entry(FillInSource(source=str(path))) for item in test.items]
    return [[item.group, each.blank.fill(each.word).text, each.is_answer] for item in items for each in item.candidates]


def read_ambiguous_task(path):
    task = build_task(TaskEntry(name="own", source=str(path)), Amounts())
    return [[part, *sentence] for part in PARTS for sentence in getattr(task, part)]


def read_judged_sentences(path):
    sentences = read_test_sentences(LabelledSource(source=str(path))).sentences
    return json.loads(sentences.drop(columns="sentence_id").to_json(orient="values"))


# Each sample has its text, its reader and its delimiter.
TASK_FILES = {
    "fill-in sheet": (BLANKS, read_blanks, ","),
    "NumerSense": (NUMERSENSE, read_blanks, "\t"),
    "LAMA": (save_lines(FACTS), read_blanks, None),
    "CPRAG": (INFERENCE, read_blanks, "\t"),
    "ROLE": (ROLES, read_blanks, "\t"),
    "NEG": (NEGATION, read_blanks, "\t"),
    "ambiguous task": (AMBIGUOUS, read_ambiguous_task, ","),
    "acceptability labels": (LABELLED, read_judged_sentences, ","),
    "acceptability ratings": (RATINGS, read_judged_sentences, ","),
    "WiC": (WIC, partial(read_examples, kind="wic"), ","),
    "COPA": (COPA, partial(read_examples, kind="copa"), ","),
    "BoolQ": (save_lines(BOOLQ), partial(read_examples, kind="boolq"), None),
}
