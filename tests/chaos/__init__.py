"""Real servers under kills, freezes and faults, and a checker of what they then did.

A seed fixes the runs, the mishaps, their order and each person's choices. Timing is the machine's,
so two runs of one seed differ in where each mishap lands.
"""
