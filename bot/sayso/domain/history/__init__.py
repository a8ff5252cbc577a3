"""Learns about rules from the verdicts that people have given.

`replay.py` counts where a rules file would have decided otherwise than people did. `suggestions.py`
proposes rules that approve what people have always approved.
"""
