"""Many mixed calls at once, with every span checked against what the server sent."""
