"""What a method is given and what it gives back: its budget and its result."""
