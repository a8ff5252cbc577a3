"""Gates, runs and rules as values, and every decision about them. Nothing here does I/O."""
