"""What steelyard asks of IPython, which runs the cells of Jupyter, VS Code and Colab."""

import sys
from typing import Any


def shell() -> Any:
    """The running IPython, if there is one. It is never imported just to ask."""
    return getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()


def in_notebook() -> bool:
    return hasattr(shell(), "kernel")


def file_name(path: str) -> str:
    """What a user calls the file of some code. That of a cell is a made-up path, and is called `Cell In[3]`."""
    name_of = getattr(getattr(shell(), "compile", None), "format_code_name", None)  # IPython 7 has none.
    label = name_of(path) if name_of else None
    return " ".join(label) if label else path
