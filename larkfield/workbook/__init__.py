"""What a learner clicks: predictions, the explorer, exercises, and the launcher."""
