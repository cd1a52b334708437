"""The tokens of a subword vocabulary that are words by themselves."""

from dataclasses import replace

from gardenpath.models.filling.blanks import is_word
from gardenpath.models.huggingface.pretrained import Pretrained
from gardenpath.text import Sentence

_SPACE_MARKS = "Ġ▁ "


def find_whole_words(pretrained: Pretrained) -> dict[str, int]:
    """Return each word that the tokenizer turns into one token after a space, with that token's id."""
    ids = sorted(set(pretrained.tokenizer.get_vocab().values()) - set(pretrained.tokenizer.all_special_ids))
    spellings = pretrained.tokenizer.backend_tokenizer.decode_batch([[id_] for id_ in ids])
    spelled = [(spelling.lstrip(_SPACE_MARKS), id_) for spelling, id_ in zip(spellings, ids, strict=True)]
    spelled = [(word, id_) for word, id_ in spelled if is_word(word)]
    # Tokenizers mark the start of a word in many ways, so each word is simply cut again.
    encodings = pretrained.encode([replace(Sentence.from_words(["a", word]), wanted=(1, 2)) for word, _ in spelled])
    return {
        word: id_
        for (word, id_), its_ids, first in zip(spelled, encodings.ids, encodings.first_wanted, strict=True)
        if its_ids[first:].tolist() == [id_]
    }
