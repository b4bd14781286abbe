"""Runs in a contender's own environment, and measures it on one provider in one mode."""
