"""The models that this server offers, from their cards."""

from contextlib import suppress

from predictor.cards import Card, model_folders, read_card
from predictor.errors import ModelError


def cards() -> list[Card]:
    """A damaged model is left out here, and reported to whoever asks for it by name."""
    readable = []
    for folder in model_folders().values():
        with suppress(ModelError):
            readable.append(read_card(folder))
    return readable
