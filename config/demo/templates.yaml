# The demo's suites, pairs and corpus come from here: `make demo-material` writes them again.
# Templates and vocabulary are model-written. They show the workflow, and are not normed stimuli.
vocabulary: vocabulary.csv
seed: 1
templates:
  - name: number_attractor
    items: 12
    corpus_sentences: 500
    slots:
      subject: {category: noun, kind: person}
      near: {category: preposition}
      attractor: {category: noun, kind: person, number: {differs_from: subject}, lemma: {differs_from: subject}}
      verb: {category: intransitive, number: {same_as: subject}}
      wrong: {lemma: {same_as: verb}, number: {differs_from: subject}}
    regions: [subject, modifier, verb, end]
    conditions:
      match: ["The {subject}", "{near} the {attractor}", "{verb}", all day.]
      mismatch: ["The {subject}", "{near} the {attractor}", "{wrong}", all day.]
    predictions: (verb;%mismatch%) > (verb;%match%)
    grammatical: match

  - name: npi_ever
    items: 12
    corpus_sentences: 300
    slots:
      subject: &person {category: noun, kind: person, number: sg}
      other: *person
      verb: &acts_on_people {category: transitive, takes: person}
      state: {category: adjective}
    regions: [subject, modifier, auxiliary, ever, end]
    conditions:
      licensed: ["No {subject}", "that {verb} the {other}", has, ever, "been {state}."]
      unlicensed: ["The {subject}", "that {verb} no {other}", has, ever, "been {state}."]
    predictions: (ever;%unlicensed%) > (ever;%licensed%)
    grammatical: licensed

  - name: npz_comma
    items: 12
    corpus_sentences: 300
    slots:
      while: {category: subordinator}
      subject: *person
      verb: {category: optional}
      other: *person
      main: &past {category: intransitive, form: past}
      time: {category: time}
    regions: [opening, verb, noun, main verb, end]
    conditions:
      comma: ["{while} the {subject}", "{verb},", "the {other}", "{main}", "{time}."]
      no_comma: ["{while} the {subject}", "{verb}", "the {other}", "{main}", "{time}."]
    predictions: (main verb;%no_comma%) > (main verb;%comma%)
    grammatical: comma

  - name: subordination_main_clause
    items: 12
    corpus_sentences: 400
    slots:
      while: {category: subordinator}
      subject: *person
      verb: {category: transitive}
      object: {category: noun, kind: {same_as: verb.takes}}
      other: *person
      main: *past
    regions: [opening, clause, continuation, end]
    conditions:
      subordinate: ["{while} the", "{subject} {verb} the {object},", the, "{other} {main}."]
      comma_splice: [The, "{subject} {verb} the {object},", the, "{other} {main}."]
    predictions: (continuation;%comma_splice%) > (continuation;%subordinate%)
    grammatical: subordinate

  - name: center_embedding
    items: 12
    corpus_sentences: 400
    slots:
      thing: {category: noun, kind: [text, food, vehicle]}
      subject: *person
      inner: {category: transitive, takes: {same_as: thing.kind}}
      outer: {category: happening, takes: {same_as: thing.kind}}
      time: {category: time}
    regions: [outer noun, inner noun, first verb, second verb, end]
    conditions:
      nested: ["The {thing}", "that the {subject}", "{inner}", "{outer}", "{time}."]
      crossed: ["The {thing}", "that the {subject}", "{outer}", "{inner}", "{time}."]
    predictions: (3;%crossed%) + (4;%crossed%) > (3;%nested%) + (4;%nested%)
    grammatical: nested

  - name: fgd_filled_gap
    items: 12
    corpus_sentences: 600
    slots:
      subject: *person
      verb: *acts_on_people
      object: {category: noun, kind: person, lemma: {differs_from: subject}}
      time: {category: time}
    regions: [opening, clause, object, end]
    conditions:
      that_object: [We know that, "the {subject} {verb}", "the {object}", "{time}."]
      who_object: [We know who, "the {subject} {verb}", "the {object}", "{time}."]
      that_gap: [We know that, "the {subject} {verb}", "", "{time}."]
      who_gap: [We know who, "the {subject} {verb}", "", "{time}."]
    predictions: "[(object;%who_object%) > (object;%that_object%)] & [(end;%that_gap%) > (end;%who_gap%)]"
    grammatical: [that_object, who_gap]

  - name: simple_agreement
    phenomenon: agreement
    items: 40
    corpus_sentences: 1200
    slots:
      state: {category: adjective}
      subject: {category: noun, kind: person}
      verb: {category: intransitive, number: {same_as: subject}}
      wrong: {lemma: {same_as: verb}, number: {differs_from: subject}}
    good: The {state} {subject} {verb} all day.
    bad: The {state} {subject} {wrong} all day.

  - name: selected_object
    phenomenon: selection
    items: 40
    corpus_sentences: 400
    slots:
      subject: {category: noun, kind: person}
      verb: {category: transitive, takes: [text, food, vehicle]}
      object: {category: noun, kind: {same_as: verb.takes}}
      wrong: {category: noun, kind: {differs_from: verb.takes}, number: {same_as: object}}
    good: The {subject} {verb} the {object}.
    bad: The {subject} {verb} the {wrong}.
