"""Prompts, replies and other content: its shapes, and the one gate through which it may leave the process."""
