"""The saved forms other than pictures. `interpreter/formats.py` lists their writers."""
