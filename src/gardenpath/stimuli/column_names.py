"""The names that users' tables usually give to their columns of sentences, words, conditions and participants."""

USUAL_NAMES = {
    "sentence": ("sentence", "sentence_text", "full_sentence", "sent", "text", "stimulus"),
    "word": ("word", "words", "chunk", "phrase", "segment", "token"),
    "word_index": (
        "word_index",
        "word_number",
        "word_num",
        "word_no",
        "word_nr",
        "word_idx",
        "word_position",
        "word_pos",
        "word_in_item",
        "word_in_text",
        "wnum",
        "word_id",
        "position",
        "zone",
        "context_length",
    ),
}
TEXT_NAMES = {
    "text": (
        "text_id", "text_number", "text_nr", "text_no", "text_name", "passage_id", "passage", "story_id", "doc_id",
    ),
    "sentence_number": ("sentence_number", "sentence_id", "sentence_nr", "sent_id", "sent_num"),
    "line_number": ("line_number", "line_id", "line_nr", "line_num", "line"),
}  # fmt: skip
CONDITION_NAMES = ("condition", "condition_name", "cond")
PARTICIPANT_NAMES = (
    "participant",
    "participant_id",
    "subject",
    "subject_id",
    "subj",
    "subj_id",
    "subject_nr",
    "sub",
    "prolific_pid",
    "prolific_id",
    "worker_id",
    "worker",
    "md5",
    "pid",
    "ppt",
    "reader",
    "run_id",
    "submission_id",
)
