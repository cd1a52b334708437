"""What several tables of the linking analysis share."""

from functools import partial

from gardenpath.io.contracts import Column, TableContract

declare_table = partial(TableContract, rests_on_human_data=True)

N = Column("n", int, "The number of responses.")
NOTE = Column("note", str, "Anything that was simplified or could not be done.")
CRITICAL = Column("critical", bool, "Whether the word lies in a critical region of any suite.")
RT_MS = Column("rt_ms", float, "The mean reading time, in milliseconds.")
