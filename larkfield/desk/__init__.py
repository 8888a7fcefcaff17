"""From proposal to change. Only this asks a help desk to write."""
