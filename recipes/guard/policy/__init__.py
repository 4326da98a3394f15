"""Judges effects. It is the only stage that asks git."""
