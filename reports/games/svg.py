"""Shapes for pictures of games. Text is escaped here."""

from collections.abc import Sequence

from markupsafe import escape

INK, SOFT, PAPER, MARK = "#1C2430", "#56606E", "#F6F1E7", "#B84A00"
END = "</svg>"


def _tag(name: str, content: object = "", **attributes: object) -> str:
    pairs = ""
    for key, value in attributes.items():
        written = f"{value:.5g}" if isinstance(value, float) else escape(value)
        pairs += f' {key.strip("_").replace("_", "-")}="{written}"'
    return f"<{name}{pairs}>{content}</{name}>"


def box(x: float, y: float, width: float, height: float, fill: str, stroke: str = "none", **more: object) -> str:
    return _tag("rect", x=x, y=y, width=width, height=height, fill=fill, stroke=stroke, **more)


def disc(x: float, y: float, radius: float, fill: str, stroke: str = INK, **more: object) -> str:
    return _tag("circle", cx=x, cy=y, r=radius, fill=fill, stroke=stroke, **more)


def text(x: float, y: float, words: object, size: float, fill: str = INK, **more: object) -> str:
    return _tag("text", escape(words), x=x, y=y, font_size=size, fill=fill, **more)


def start(x: float, y: float, width: float, height: float, label: str, kind: str) -> str:
    """Opens a picture of the CSS class `kind`, which `END` closes."""
    view = f"{x:.5g} {y:.5g} {width:.5g} {height:.5g}"
    return _tag("svg", viewBox=view, role="img", aria_label=label, class_=kind).removesuffix(END)


def placed(x: float, y: float, shapes: Sequence[str]) -> list[str]:
    """Shapes moved to a place. They stay apart from it, so that a page holds them once wherever they lie."""
    return [f'<g transform="translate({x:.5g} {y:.5g})">', *shapes[:-1], shapes[-1] + "</g>"]
