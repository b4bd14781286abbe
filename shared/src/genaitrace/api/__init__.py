"""The application's API: the blocks and decorators that `genaitrace` exports."""
