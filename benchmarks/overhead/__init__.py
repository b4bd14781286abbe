"""The CPU time that each GenAI instrumentation adds to an SDK call."""
