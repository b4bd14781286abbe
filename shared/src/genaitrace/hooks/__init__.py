"""What provider packages use to observe an SDK in place."""
