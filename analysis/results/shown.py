"""`Shown`, which has a notebook show a result as HTML."""

from importlib import import_module


class Shown:
    def _repr_html_(self) -> str:
        # A notebook looks for this on the object itself, although words and pages belong to the layer above.
        return str(import_module("steelyard.reports.inline").as_html(self))
