"""The claims of the two papers, and our additions to them: one file for each, in `results/`."""
