"""Windows as points in a plane, by t-SNE."""

import numpy as np
from numpy.typing import NDArray
from sklearn.manifold import TSNE


def embed(features: NDArray[np.float64], iterations: int) -> NDArray[np.float32]:
    return TSNE(max_iter=iterations, random_state=0).fit_transform(features)
