"""What the user sees and types: printing, prompts, reports and shared flags."""
