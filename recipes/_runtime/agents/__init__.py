"""One module per agent. Only these know tool names, payload fields and where an answer goes."""
