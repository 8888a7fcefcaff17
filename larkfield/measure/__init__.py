"""Run designs over tasks, score the runs, and compare them."""
