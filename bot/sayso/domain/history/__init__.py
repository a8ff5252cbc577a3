"""What the verdicts that people gave say about rules: replaying a file, and suggesting one."""
