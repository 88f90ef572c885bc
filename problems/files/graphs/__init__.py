"""Graph files. `table.py` lists the formats, and names the module that reads each."""
