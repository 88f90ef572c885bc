"""Questions about a built model, on any engine: which lines made it, and what it accepts."""
