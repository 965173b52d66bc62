"""A learner's progress: its store, its overview, the progress file and the instructor's report."""
