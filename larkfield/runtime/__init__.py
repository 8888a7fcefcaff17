"""What every design runs on. Nothing here knows about garden shops."""
