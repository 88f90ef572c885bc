"""What only grids and graphs need: the parts that the three built-in problems share."""
