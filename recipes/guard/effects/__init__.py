"""What a call would do, and the parts of a shell that work it out."""
