"""What a person sees: tables and boards in the terminal, and pictures in files."""
