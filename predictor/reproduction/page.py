"""The parts of the report, as HTML that needs no other file."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape

from matplotlib.figure import Figure

from predictor.reproduction.comparing import Figures

FIGURE_NAMES = [name.upper() for name in Figures._fields]
PAPER = "paper"

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 68rem; margin: 2rem auto;
  padding: 0 1rem }
h2 { margin-top: 3rem; border-bottom: 2px solid }
h3 { margin: 2rem 0 .5rem }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; text-align: left; white-space: nowrap; border-top: 1px solid #ccd2da }
.paper td { color: #8a4b00; font-style: italic; border-top: 0 }
img { max-width: 100% }
"""


def document(title: str, parts: Iterable[str]) -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n"
        + "\n".join([heading(title, 1), *parts, "</html>\n"])
    )


def heading(title: str, level: int = 3) -> str:
    return f"<h{level}>{escape(title)}</h{level}>"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A row with the cell `PAPER` is set apart as published."""

    def line(tag: str, cells: Sequence[str]) -> str:
        start = '<tr class="paper">' if PAPER in cells else "<tr>"
        return start + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    return f'<div class="scroll"><table>\n{line("th", header)}{"".join(line("td", row) for row in rows)}</table></div>'


def picture(figure: Figure, description: str) -> str:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=110, metadata={"Software": None})
    return (
        f'<img alt="{escape(description)}" src="data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}">'
    )


def cells(means: Iterable[float], deviations: Iterable[float] | None = None) -> list[str]:
    if deviations is None:
        return [f"{mean:.3f}" for mean in means]
    return [f"{mean:.3f} ± {deviation:.3f}" for mean, deviation in zip(means, deviations, strict=True)]
