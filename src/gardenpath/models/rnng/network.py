"""The network of a stack-only RNNG (Dyer et al. 2016; Kuncoro et al. 2017).

The stack holds the labels of the open phrases, each followed by its finished children. An LSTM reads the stack from the
bottom, and its state at the top predicts the next action and the next word. When a phrase closes, its label and its
children are taken off the stack, and one vector that is composed from them takes their place.

The vectors of words, labels and phrases are all brought to one scale, and so is the LSTM's output. Without that, a
word's small vector is lost on its way through a phrase, and the network does not learn even that a verb agrees with its
subject.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence

from gardenpath.models.rnng.actions import FIRST_OPEN, GENERATE, REDUCE

_WORDS_PER_BAND = 500


class RnngNetwork(nn.Module):
    """A *state* is what the LSTM holds after reading a stack, with the shape (layers, 2, size): output and cell."""

    def __init__(self, vocabulary_size: int, label_count: int, hidden_size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.word_embedding = nn.Embedding(vocabulary_size, hidden_size)
        self.label_embedding = nn.Embedding(label_count, hidden_size)
        for embedding in (self.word_embedding, self.label_embedding):
            nn.init.uniform_(embedding.weight, -0.1, 0.1)
        self.stack_lstm = nn.ModuleList(nn.LSTMCell(hidden_size, hidden_size) for _ in range(layers))
        self.rightward_lstm = nn.LSTM(hidden_size, hidden_size)
        self.leftward_lstm = nn.LSTM(hidden_size, hidden_size)
        self.composition = nn.Linear(2 * hidden_size, hidden_size)
        self.output_norm = nn.LayerNorm(hidden_size)
        self.action_layer = nn.Linear(hidden_size, FIRST_OPEN + label_count)
        self.word_bias = nn.Parameter(torch.zeros(vocabulary_size))
        rare_band_count = (vocabulary_size - 1) // _WORDS_PER_BAND
        self.band_weight = nn.Parameter(torch.zeros(rare_band_count, hidden_size))
        self.band_bias = nn.Parameter(torch.zeros(rare_band_count))
        self.dropout = nn.Dropout(dropout)

    @property
    def device(self) -> torch.device:
        return self.word_bias.device

    def create_empty_states(self, count: int) -> Tensor:
        """Return the state of the empty stack, so many times."""
        return self.word_bias.new_zeros(count, len(self.stack_lstm), 2, self.word_embedding.embedding_dim)

    def embed_words(self, words: Tensor) -> Tensor:
        return _standardise(self.word_embedding(words))

    def embed_labels(self, actions: Tensor) -> Tensor:
        """Return the vector of the label that each action opens. That of any other action is a placeholder."""
        return _standardise(self.label_embedding((actions - FIRST_OPEN).clamp(min=0)))

    def push(self, states: Tensor, vectors: Tensor) -> Tensor:
        """Return the states after (n, size) vectors are put on top of n stacks."""
        parts = []
        for layer, lstm in enumerate(self.stack_lstm):
            vectors, cells = lstm(self.dropout(vectors), (states[:, layer, 0], states[:, layer, 1]))
            parts += [vectors, cells]
        return torch.stack(parts, dim=1).view(states.shape)

    def compose(self, vectors: Tensor, members: Tensor, sizes: Tensor) -> Tensor:
        """Return a vector for each of n phrases. One LSTM reads its children from the left, and one from the right.

        Row i of `members` starts with `sizes[i]` indexes into `vectors`: the phrase's label, and then its children.
        """
        columns = torch.arange(members.shape[1], device=members.device)
        mirrored_columns = (sizes[:, None] - columns) % sizes[:, None]  # The label stays first.
        ends = []
        for lstm, order in ((self.rightward_lstm, members), (self.leftward_lstm, members.gather(1, mirrored_columns))):
            packed = pack_padded_sequence(order, sizes.cpu(), batch_first=True, enforce_sorted=False)
            _, (last_outputs, _) = lstm(packed._replace(data=vectors.index_select(0, packed.data)))
            ends.append(last_outputs[0])
        return _standardise(functional.relu(self.composition(self.dropout(torch.cat(ends, dim=1)))))

    def read_outputs(self, states: Tensor) -> Tensor:
        """Return the (n, size) outputs of the last layer, from which actions and words are predicted."""
        outputs: Tensor = self.dropout(self.output_norm(states[:, -1, 0]))
        return outputs

    def score_actions(self, outputs: Tensor, top_sizes: Tensor) -> Tensor:
        """Return the log probability of each action, as (n, actions). The legal actions share all the probability.

        `top_sizes` counts the label and the children of the innermost open phrase, and is 0 for the empty stack.
        """
        logits = self.action_layer(outputs)
        is_illegal = torch.zeros_like(logits, dtype=torch.bool)
        is_illegal[:, GENERATE] = top_sizes == 0  # A word must stand in a phrase.
        is_illegal[:, REDUCE] = top_sizes <= 1  # A phrase must have a child.
        return _log_softmax(logits.masked_fill(is_illegal, -torch.inf))

    def score_words(self, outputs: Tensor, words: Tensor) -> Tensor:
        """Return the log probability of one word after each output, given that a word is generated.

        The words come in bands, in order of frequency. The first softmax is over the words of the first band and the
        other bands as wholes, and a rarer word has p(band) p(word | band). This sums to exactly 1, and takes two small
        softmaxes in place of one over the whole vocabulary. The weights are tied to the word embeddings.
        """
        weights, biases = self.word_embedding.weight.split(_WORDS_PER_BAND), self.word_bias.split(_WORDS_PER_BAND)
        bands, places = words // _WORDS_PER_BAND, words % _WORDS_PER_BAND
        first_logits = functional.linear(
            outputs, torch.cat([weights[0], self.band_weight]), torch.cat([biases[0], self.band_bias])
        )
        scores = _pick(_log_softmax(first_logits), torch.where(bands == 0, places, _WORDS_PER_BAND + bands - 1))
        for band in bands[bands > 0].unique().tolist():
            (rows,) = torch.where(bands == band)
            logits = functional.linear(outputs.index_select(0, rows), weights[band], biases[band])
            scores = scores.index_add(0, rows, _pick(_log_softmax(logits), places[rows]))
        return scores


def _standardise(vectors: Tensor) -> Tensor:
    """Give the numbers of each vector a mean of 0 and a variance of 1."""
    return functional.layer_norm(vectors, vectors.shape[-1:])


def _log_softmax(logits: Tensor) -> Tensor:
    """Log probabilities are added up, which half precision would do too coarsely."""
    return logits.log_softmax(1, dtype=torch.promote_types(logits.dtype, torch.float32))


def _pick(table: Tensor, columns: Tensor) -> Tensor:
    return table.gather(1, columns[:, None])[:, 0]
