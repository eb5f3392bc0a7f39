"""Problem files and tables: their keys, and how they are read and written."""
