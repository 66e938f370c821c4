"""Exact probabilities, from the same dice and judges that play uses. These modules import NumPy."""
