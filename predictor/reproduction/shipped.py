"""Scoring the shipped models, on windows that they did not train on."""

import numpy as np

from predictor.cards import model_folder
from predictor.dna import Scores, Windows
from predictor.models import load_model, score_windows
from predictor.training.saving import read_trained
from predictor.training.similarity import fingerprints


def unseen_scores(name: str, windows: Windows) -> Scores:
    seen = np.isin(fingerprints(windows), read_trained(model_folder(name)))
    return score_windows(load_model(name), windows[~seen])
