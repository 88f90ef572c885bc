"""What only a CP-SAT model allows: quick tracing, reading it as text, and negating any part."""
