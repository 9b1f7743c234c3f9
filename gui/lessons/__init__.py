"""Playing a lesson: the learner's place in it, and working the window for it."""
