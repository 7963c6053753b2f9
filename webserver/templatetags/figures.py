"""Numbers and windows, as the pages show them."""

import math

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from predictor.dna import FLANK

register = template.Library()


@register.filter
def probability(value: float) -> str:
    """Cut off like the CSV's, so that a score just under a threshold never reads as the threshold."""
    return f"{value:.6f}"[:5]


@register.filter
def significant(value: float) -> str:
    """Two significant digits or every whole one, and never an exponent."""
    rounded = float(f"{value:.2g}")
    return f"{value:,.{max(1 - math.floor(math.log10(rounded)), 0) if rounded else 0}f}"


@register.filter
def percentage(share: float) -> str:
    return f"{significant(100 * share)}%"


@register.filter
def commas(number: float) -> str:
    return f"{number:,.0f}"


@register.filter
def marked(window: str) -> SafeString:
    return format_html("{}<mark>{}</mark>{}", window[:FLANK], window[FLANK], window[FLANK + 1 :])
