"""Print GenAI traces as waterfall trees, and add up their tokens and cost.

PYTEST_DONT_REWRITE, or pytest warns when this was imported before it started, as under `genaitrace run`.
"""

from ._api import format_tree, print_tree, totals
from ._usage import Totals

__all__ = ["Totals", "format_tree", "print_tree", "totals"]
