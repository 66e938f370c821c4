"""Questions of odds about a campaign. They change nothing, and load NumPy only once one is asked."""
