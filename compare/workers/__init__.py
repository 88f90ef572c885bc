"""Worker processes: every method runs in one, under limits that are enforced from outside."""
