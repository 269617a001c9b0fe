"""Front ends: the command line, the REPL, the preview and the language server."""
