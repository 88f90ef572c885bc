"""Cross-checking: `sources` yield instances, `loop` tries the methods on them, and the rest
shrinks, diagnoses and states coverage."""
