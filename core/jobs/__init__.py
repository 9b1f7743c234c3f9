"""What the thread that owns Keras is asked to do."""
