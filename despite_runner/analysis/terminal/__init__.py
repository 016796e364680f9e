"""Rates as text for the terminal."""
