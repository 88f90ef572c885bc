"""`diff`: whether an edit has changed the meaning of a model."""
