"""Running a network fast. `self_check.py` chooses the shortcuts that it may take.

The network is called as those of `transformers` are.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn

from gardenpath.errors import GardenpathError, log
from gardenpath.neural.devices import is_out_of_memory
from gardenpath.neural.full_precision import full_precision
from gardenpath.neural.inference.batch_size import choose_batch_tokens, choose_vocabulary_block
from gardenpath.neural.inference.batches import Batch, lay_out_queries
from gardenpath.neural.inference.kernels import Forwards, choose_linear_kernel, replace_forwards
from gardenpath.neural.inference.prefix_tree import Queries
from gardenpath.neural.inference.readout import Answers, Readout, create_answers
from gardenpath.neural.inference.transfers import send_array
from gardenpath.pending import Pending, gather_pending
from gardenpath.progress import advance_step
from gardenpath.ragged import Indexes

# Attention over a pack costs its size squared, while each new pack repeats one prefix.
PACK_NODES = 256
_MAX_LOGITS = 2**26


@dataclass(frozen=True)
class Shortcuts:
    """How a pass differs from a plain one.

    Attributes:
        forwards: Faster kernels for linear layers and activations.
        head: The output layer, which the engine then applies itself, and only where a score is needed.
        packing: Whether a prefix tree becomes one sequence, by a 4D attention mask and explicit positions.
    """

    forwards: Forwards = field(default_factory=dict)
    head: nn.Linear | None = None
    packing: bool = False


class Engine:
    """Answers queries with a network. It starts without shortcuts, and reads plain surprisals."""

    def __init__(self, network: nn.Module, name: str, window: int, causal: bool) -> None:
        self.network = network
        self.name = name
        self.causal = causal
        first_weight = next(network.parameters())
        self.device, self.dtype = first_weight.device, first_weight.dtype
        self.batch_tokens = choose_batch_tokens(network)
        self.pack_nodes = min(PACK_NODES, window)
        self.shortcuts = Shortcuts()
        self.readout = Readout()
        self.vocabulary_size: int = self.call_network(np.zeros((1, 2), dtype=np.intp)).shape[-1]

    @property
    def output_device(self) -> torch.device:
        """Where the logits are. A network that is spread over several GPUs returns its outputs to the first."""
        return self.device if self.shortcuts.head is None else self.shortcuts.head.weight.device

    def start_answering(self, queries: Queries) -> Pending[Answers]:
        """Give all the work to the device. The result has a row of answers for each target of the queries."""
        rows, parts = [], []
        for layout in lay_out_queries(queries, self.pack_nodes if self.shortcuts.packing else 0):
            for batch, part in self._start_batches(layout, queries.targets):
                rows.append(batch.rows)
                parts.append(part)
                advance_step(len(batch.rows) / len(queries.targets))

        def put_in_order(answers_of_batches: list[Answers]) -> Answers:
            answers = create_answers(len(queries.targets))
            for rows_of_batch, answers_of_batch in zip(rows, answers_of_batches, strict=True):
                answers[rows_of_batch] = answers_of_batch
            return answers

        return gather_pending(parts).then(put_in_order)

    @torch.inference_mode()
    @full_precision()
    def call_network(self, tokens: Indexes, **layout: Tensor) -> Tensor:
        ids = send_array(tokens, self.device)
        inputs = {"attention_mask": torch.ones_like(ids), "input_ids": ids} | layout
        options = {"use_cache": False} if self.causal else {}
        logits: Tensor = self.network(**inputs, **options).logits
        return logits

    def _start_batches(self, layout: Batch, targets: Indexes) -> Iterator[tuple[Batch, Pending[Answers]]]:
        """Run as many lines at a time as the device's memory allows."""
        first = 0
        while first < len(layout.tokens):
            max_tokens = self.batch_tokens
            if self.shortcuts.head is None:  # The network then returns the logits of every position at once.
                max_tokens = min(max_tokens, _MAX_LOGITS // self.vocabulary_size)
            batch = layout.select_lines(first, first + max(max_tokens // layout.width, 1))
            try:
                if len(batch.rows):  # A pack may hold only beginnings whose scores are not wanted.
                    yield batch, self._start_batch(batch, targets[batch.rows])
                first += len(batch.tokens)
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if len(batch.tokens) == 1:
                    raise GardenpathError(
                        f"{self.name} ran out of memory on {self.device} with a single sequence. Choose "
                        "another device, a lower precision or a smaller model."
                    ) from error
                self.batch_tokens = len(batch.tokens) // 2 * batch.width
                log.info(f"Out of memory: going on with {self.batch_tokens} tokens at a time.")

    @torch.inference_mode()
    @full_precision()
    def _start_batch(self, batch: Batch, targets: Indexes) -> Pending[Answers]:
        """Nothing here reads a value from the device, since that would wait for it.

        But for lines that are no packs, transformers looks whether the mask has padding, and so waits once.
        """
        forwards = dict(self.shortcuts.forwards)
        if self.shortcuts.head is not None:  # The network then returns its last hidden states in place of logits.
            forwards[self.shortcuts.head] = lambda hidden: hidden
        with replace_forwards(forwards):
            outputs = self.call_network(batch.tokens, **self._lay_out_trees(batch))  # (lines, width, _)
        distinct_places, context_of_target = np.unique(batch.places, return_inverse=True)
        contexts = outputs.flatten(0, 1)[send_array(distinct_places, outputs.device)]
        return self.readout.start_reading(self._compute_logit_blocks(contexts), context_of_target, targets)

    def _lay_out_trees(self, batch: Batch) -> dict[str, Tensor]:
        """Return the attention mask and the positions by which each node follows only its own prefix."""
        if batch.ends is None or batch.depths is None:
            return {}
        # Node i sees node j if j <= i < ends[j]. The mask is (lines, 1, i, j), and is added to the attention scores.
        # It is built by arithmetic, which a CPU does several times as fast as comparisons.
        nodes = torch.arange(batch.width, dtype=torch.float32, device=self.device)
        last_descendants = send_array(batch.ends.astype(np.float32) - 1, self.device)[:, None, None, :]
        is_hidden = (nodes[:, None] - last_descendants).clamp_(min=nodes - nodes[:, None]).clamp_(0, 1)
        mask = is_hidden.to(self.dtype).mul_(torch.finfo(self.dtype).min)
        return {"attention_mask": mask, "position_ids": send_array(batch.depths, self.device)}

    def _compute_logit_blocks(self, outputs: Tensor) -> Iterator[Tensor]:
        """Yield the logits for one block of the vocabulary after another."""
        if self.shortcuts.head is None:
            yield outputs
            return
        weight, bias = self.shortcuts.head.weight, self.shortcuts.head.bias
        outputs = outputs.to(weight.device, weight.dtype)
        linear = choose_linear_kernel(weight) if self.shortcuts.forwards else nn.functional.linear
        size = choose_vocabulary_block(weight.device)
        for start in range(0, len(weight), size):
            block = slice(start, start + size)
            yield linear(outputs, weight[block], None if bias is None else bias[block])
