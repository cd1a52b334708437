"""The names of the built-in tasks, and the features that each of them sets against each other."""

STRUCTURAL_TASKS = ("subject_aux_inversion", "reflexive", "npi", "tense")
LINGUISTIC_FEATURES = ("morphology", "category", "construction", "position")
SURFACE_FEATURES = ("absolute_position", "length", "lexical_content", "relative_position", "orthography")

# Each task has a linguistic and a surface feature. A control task has only one of them.
MSGS_TASKS = {
    f"{linguistic}_vs_{surface}": (linguistic, surface)
    for linguistic in LINGUISTIC_FEATURES
    for surface in SURFACE_FEATURES
}
CONTROL_TASKS: dict[str, tuple[str | None, str | None]] = {
    **{f"{feature}_control": (feature, None) for feature in LINGUISTIC_FEATURES},
    **{f"{feature}_control": (None, feature) for feature in SURFACE_FEATURES},
}
GENERATED_TASKS = {**MSGS_TASKS, **CONTROL_TASKS}
BUILT_IN_TASKS = (*STRUCTURAL_TASKS, *GENERATED_TASKS)
GROUPS = {"structural": STRUCTURAL_TASKS, "msgs": tuple(MSGS_TASKS)}


def list_controls(task: str) -> list[str]:
    """Return the control tasks of a task's two features. Only the MSGS-style tasks have any."""
    return [f"{feature}_control" for feature in MSGS_TASKS.get(task, ())]
