"""`fourmc models`."""

import json
from typing import Any

import click

from predictor.cards import model_folders, read_card

TITLES = {
    "cross_validation": "Cross-validation",
    "paper_test": "Paper's test set",
    "genome_test": "Genome test",
    "held_out": "Held-out regions",
}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the whole cards.")
def models(as_json: bool) -> None:
    """List the models with their measured figures."""
    cards = [read_card(folder) for folder in model_folders().values()]
    if as_json:
        click.echo(json.dumps(cards, indent=2))
        return
    for card in cards:
        click.echo(f"{card['name']} (version {card['version']}, checksum {card['checksum'][:12]})\n  {card['summary']}")
        click.echo(
            f"  Threshold {card['threshold']:g}, reached by {card['background']['called']:.1%} of ordinary cytosines"
        )
        for key, title in TITLES.items():
            if key in card["figures"]:
                click.echo(f"  {title + ':':18}{_line(card['figures'][key])}")
        click.echo()


def _line(figures: dict[str, Any]) -> str:
    low, high = figures["intervals"]["auc"]
    return (
        f"AUC {figures['auc']:.3f} ({low:.3f}-{high:.3f}), ACC {figures['acc']:.3f}, MCC {figures['mcc']:.3f}, "
        f"finds {figures['sn_at_5']:.1%} at 5% false positives; "
        f"{figures['positives']:,} sites, {figures['negatives']:,} others"
    )
