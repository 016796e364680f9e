"""Plumbing that knows nothing about robots: errors, files, digests, seeds and processes."""
