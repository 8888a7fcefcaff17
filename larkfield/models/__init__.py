"""Where answers come from: a recording, a live server or a Batch file."""
