"""Larkfield: its records, its read tools and its rules. Nothing here knows about models."""
