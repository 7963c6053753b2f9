"""Finding models. A model is a folder with `card.json`, which describes it, and `arrays.npz`. See docs/models.md."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from predictor.errors import ModelError, OptionError
from predictor.files import bundled, data_folder

Card = dict[str, Any]

FORMAT_VERSION = 1
CARD_FILE = "card.json"
ARRAYS_FILE = "arrays.npz"
ENSEMBLE = "4mcpred-el"
GENOMIC = "genomic"
MODEL_4MC = "model-4mc"
_FIELDS = {"format", "version", "kind", "summary", "threshold", "checksum", "background", "training", "figures"}


def own_models_folder() -> Path:
    return data_folder() / "models"


def model_folders() -> dict[str, Path]:
    """Every model by name: the shipped ones, then the lab's own, which cannot stand in for a shipped one."""
    folders: dict[str, Path] = {}
    for parent in (bundled("models"), own_models_folder()):
        with suppress(PermissionError):  # the data folder of a server that another user runs
            for card in sorted(parent.glob(f"[!.]*/{CARD_FILE}")):
                folders.setdefault(card.parent.name, card.parent)
    return folders


def model_folder(name: str) -> Path:
    folders = model_folders()
    if name not in folders:
        raise OptionError(f"There is no model {name[:50]!r}. Choose from: {', '.join(folders)}.")
    return folders[name]


def read_card(folder: Path) -> Card:
    damaged = ModelError(f"The card of model {folder.name} cannot be read. Restore it or train it again.")
    try:
        card = dict(json.loads((folder / CARD_FILE).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise damaged from error
    if card.get("format", FORMAT_VERSION) != FORMAT_VERSION:
        raise ModelError(
            f"Model {folder.name} has format {card['format']}, and this fourmc reads format {FORMAT_VERSION}. "
            "Upgrade fourmc."
        )
    if not set(card) >= _FIELDS:
        raise damaged
    return card | {"name": folder.name}


def genome_auc(card: Card) -> float | None:
    """The AUC on the genome test, which a lab's own model does not take."""
    return card["figures"].get("genome_test", {}).get("auc")
