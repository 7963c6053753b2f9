"""Load every model and compile every kernel ahead of a server's first job."""

from contextlib import suppress

from predictor.api import predict
from predictor.cards import model_folders
from predictor.dna import random_windows
from predictor.errors import FourmcError
from predictor.examples import EXAMPLES
from predictor.formats import render
from predictor.models import load_model, score_windows
from predictor.options import FORMATS


def warm_up() -> None:
    for model in model_folders():
        with suppress(FourmcError):  # a damaged model is reported to those who ask for it
            score_windows(load_model(model), random_windows(1, 0))  # a lone window has a kernel of its own
            for mode, example in EXAMPLES.items():
                result = predict(text=example, mode=mode, model=model, report="all", threads=1)
                for format in FORMATS:
                    list(render(result.parts, mode, format))
