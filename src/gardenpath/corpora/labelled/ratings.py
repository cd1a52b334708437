"""From the rows of a judgment experiment to a mean rating for each sentence, and the reliability of those means."""

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.prose import count_things
from gardenpath.stats.prediction.ceiling import estimate_reliability

MIN_RATED_SENTENCES = 4


def standardise_ratings(rows: pd.DataFrame) -> pd.Series:
    """Return each rating as a z-score among its participant's ratings. It is missing if those do not vary."""
    by_participant = rows.groupby("participant")["rating"]
    varies = by_participant.transform("nunique") > 1
    participants = rows.loc[rows["rating"].notna(), "participant"]
    n_constant, n_all = participants[~varies].nunique(), participants.nunique()
    if n_constant > n_all / 2:
        raise GardenpathError(
            f"{n_constant:,} of {n_all:,} participants gave one rating, or the same rating to every sentence, so their "
            "ratings have no z-scores. Set 'z_scores: false' under 'acceptability'."
        )
    if n_constant:
        log.warning(
            f"The ratings of {count_things(n_constant, 'participant')} were left out, since they are all the same and "
            "so have no z-scores."
        )
    return ((rows["rating"] - by_participant.transform("mean")) / by_participant.transform("std")).where(varies)


def estimate_ceiling(rows: pd.DataFrame) -> float:
    """Return the correlation with the sentences' mean ratings that a perfect model would reach.

    It is the root of their split-half reliability, and is missing if each sentence has a single rating. Without
    participants, the ratings themselves are divided at random.
    """
    rows = rows.dropna(subset="rating")
    if rows.empty or not rows["sentence"].duplicated().any():
        return np.nan
    has_participants = rows["participant"].nunique() > 1
    participant = pd.factorize(rows["participant"], sort=True)[0] if has_participants else np.arange(len(rows))
    sentence = pd.factorize(rows["sentence"], sort=True)[0]
    return float(np.sqrt(estimate_reliability(rows["rating"].to_numpy(), sentence, participant, seed=1)))
