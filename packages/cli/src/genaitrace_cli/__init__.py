"""Run a program and see its GenAI traces, with no back end."""
