"""What each line of a model does, and why it rejects a solution."""
