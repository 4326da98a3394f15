"""Gathers the answers that copier renders from: flags, then detection, then the user."""
