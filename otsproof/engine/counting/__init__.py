"""Ways of counting that several paths share, each with an estimate of its work."""
