"""Shapes for pictures of games. Text is escaped here."""

from markupsafe import escape

INK, PAPER, MARK = "#1C2430", "#F6F1E7", "#D55E00"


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


def group(x: float, y: float, shapes: str, scale: float = 1) -> str:
    return _tag("g", shapes, transform=f"translate({x:.5g} {y:.5g}) scale({scale:.4g})")
