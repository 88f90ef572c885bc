"""The connected equal-sum cut."""
