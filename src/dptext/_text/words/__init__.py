"""Tokens to words, each with what its grammar does to it."""
