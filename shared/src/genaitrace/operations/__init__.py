"""The life of an operation, from its start to its span, metrics and events."""
