"""The analysis of a study, as tables, figures, a page and rows."""
