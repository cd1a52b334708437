"""What the analyses that fine-tune models share: the columns of a run, and the sentence for a methods section."""

from collections.abc import Iterable

from gardenpath.io.contracts import Column
from gardenpath.models.tuning.settings import Tuning
from gardenpath.prose import Claim, count_things

SEED = Column("seed", int, "The seed of the fine-tuning run.")
RUN_COLUMNS = (
    Column("n_train", int, "The number of examples that were trained on."),
    Column("n_held_out", int, "The number of training examples that were held out, to decide when to stop."),
    Column("learning_rate", float, "The learning rate of the run, before its warm-up and decay."),
    Column("updates", int, "The number of batches that were trained on before the run ended."),
    Column("best_update", int, "The number of batches after which the weights that made the predictions were kept."),
    Column("held_out_mcc", float, "The MCC of those weights on the held-out examples. Empty if there were none."),
)


def describe_tuning(tuning: Tuning, learning_rates: Iterable[float]) -> Claim:
    """Return the sentence that says how the models were fine-tuned. The rates are those of the study's runs."""
    rates = " or ".join(f"{rate:g}" for rate in sorted(set(learning_rates)))
    trained = (
        "a linear head on the mean of the frozen model’s states" if tuning.frozen else "all weights and a linear head"
    )
    epochs = count_things(tuning.epochs, "epoch")
    text = (
        f"Fine-tuning trained {trained} with AdamW (a learning rate that decayed linearly from {rates}, with a warm-up "
        f"of {100 * tuning.warm_up:g}%; batches of {tuning.batch_size}) for "
        f"{f'at most {epochs}' if tuning.stops_early else epochs}, from {count_things(tuning.seeds, 'seed')}"
    )
    if tuning.stops_early:
        interval = f"every {tuning.check_every} updates" if tuning.check_every else "after each epoch"
        text += (
            f". Held-out training examples were checked {interval}, and the weights with their highest MCC were kept. "
            f"Training ended early if {count_things(tuning.patience, 'check')} in a row brought no gain"
        )
    return Claim(text)
