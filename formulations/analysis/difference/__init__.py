"""How the solutions of one CP-SAT model stand to those of another. Only a worker imports this."""
