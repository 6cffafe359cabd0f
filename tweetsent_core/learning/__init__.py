"""What is learned from, and how. It knows nothing of commands."""
