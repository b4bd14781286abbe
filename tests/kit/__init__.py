"""What the tests of all packages share. See tests/README.md."""
