"""What each clause of a review means: its stance, and the themes of a bank that it states."""
