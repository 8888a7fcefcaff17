"""How guarded reads a ticket when its model is small. Start with reader.py.

This is what a weak model costs: on a large one, a short prompt does the work of this whole folder.
The words come from the policy, the practice tasks and everyday speech, never from the 70.
"""
