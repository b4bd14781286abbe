"""Makes the folders here `tests.openai` and so on, so that none can take the name of the SDK it tests."""
