"""From proposal to change. This is the only code that writes to a shop."""
