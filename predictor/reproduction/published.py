"""What the two papers report. None of these figures is ours."""

from typing import NamedTuple

from predictor.reproduction.comparing import Figures


class OverSplits(NamedTuple):
    mean: Figures
    deviation: Figures
    p_value: float | None  # of the difference from the ensemble's AUC


def _over_splits(table: str) -> dict[str, OverSplits]:
    """From the paper's columns: MCC, ACC, SN, SP and AUC, each with its deviation, then the p-value."""
    rows = {}
    for name, *cells, p_value in map(str.split, table.strip().splitlines()):
        mcc, acc, *others = (map(float, cell.split("±")) for cell in cells)
        mean, deviation = map(Figures, acc, mcc, *others)
        rows[name] = OverSplits(mean, deviation, None if p_value == "-" else float(p_value))
    return rows


# Manavalan et al. 2019, Tables 1 and 2. AdaBoost's p-value in the first is an upper bound.
VOTE = "4mCpred-EL"
ENSEMBLE_VALIDATION = _over_splits("""
    4mCpred-EL  0.591±0.001  0.795±0.001  0.804±0.002  0.787±0.002  0.874±0.001  -
    SVM         0.559±0.005  0.780±0.002  0.775±0.004  0.784±0.005  0.854±0.003  0.127
    ERT         0.559±0.008  0.779±0.004  0.758±0.008  0.800±0.004  0.848±0.005  0.049
    RF          0.558±0.009  0.779±0.004  0.762±0.014  0.796±0.008  0.849±0.007  0.058
    GB          0.556±0.011  0.778±0.006  0.762±0.011  0.793±0.002  0.845±0.010  0.029
    AB          0.537±0.014  0.769±0.007  0.755±0.010  0.782±0.006  0.777±0.008  0.000001
    LR          0.537±0.003  0.768±0.002  0.758±0.003  0.778±0.001  0.842±0.004  0.016602
    KNN         0.474±0.003  0.736±0.002  0.692±0.010  0.780±0.006  0.815±0.003  0.000023
""")
ENSEMBLE_TEST = _over_splits("""
    4mCpred-EL  0.596±0.022  0.798±0.011  0.804±0.012  0.792±0.028  0.897±0.008  -
    RF          0.562±0.010  0.780±0.005  0.736±0.008  0.824±0.014  0.862±0.002  0.179
    ERT         0.552±0.012  0.775±0.006  0.736±0.008  0.814±0.008  0.862±0.011  0.179
    SVM         0.544±0.014  0.772±0.007  0.742±0.014  0.801±0.009  0.870±0.007  0.293
    GB          0.544±0.011  0.772±0.005  0.743±0.011  0.800±0.020  0.862±0.004  0.179
    LR          0.536±0.013  0.768±0.006  0.753±0.005  0.783±0.010  0.863±0.003  0.191
    AB          0.524±0.009  0.762±0.005  0.747±0.006  0.776±0.008  0.793±0.017  0.000371
    KNN         0.508±0.017  0.747±0.008  0.625±0.006  0.868±0.012  0.826±0.005  0.010668
""")
# Its sections 3.2, 3.3 and 3.6.
BEST_ENCODING = dict.fromkeys(("SVM", "RF", "ERT", "GB", "AB"), "Kmer") | {"LR": "TPCP", "KNN": "TPCP"}
META_ACCURACY = (0.797, 0.800)  # the range of SVM, RF, ERT and GB as meta-predictors
FIFTH_MODEL = {"cross_validation": {"acc": 0.794, "mcc": 0.589}, "paper_test": {"acc": 0.806, "mcc": 0.612}}

# Zulfiqar et al. 2021, Table 2: by encoding, then number of features. ENAC's first AUC is printed as "0.77.6".
BY_FEATURES = {
    "CKSNAP": {48: Figures(0.7228, 0.448, 0.7109, 0.7000, 0.787), 7: Figures(0.7254, 0.450, 0.7200, 0.7100, 0.800)},
    "ENAC": {148: Figures(0.7002, 0.418, 0.7500, 0.6882, 0.776), 13: Figures(0.7098, 0.425, 0.7700, 0.6700, 0.790)},
    "k-mer": {
        5460: Figures(0.7692, 0.557, 0.7720, 0.7834, 0.873),
        4088: Figures(0.7566, 0.539, 0.7680, 0.7734, 0.863),
        2426: Figures(0.7732, 0.563, 0.7920, 0.7764, 0.878),
        1221: Figures(0.7812, 0.568, 0.8020, 0.7814, 0.883),
        100: Figures(0.7857, 0.571, 0.8077, 0.7718, 0.887),
    },
    "Fusion": {
        5656: Figures(0.7795, 0.567, 0.8020, 0.7810, 0.881),
        4020: Figures(0.7780, 0.561, 0.7845, 0.7920, 0.881),
        3105: Figures(0.7830, 0.581, 0.8025, 0.7910, 0.893),
        2088: Figures(0.7790, 0.578, 0.7855, 0.7804, 0.886),
        1023: Figures(0.7954, 0.596, 0.8132, 0.7840, 0.903),
        120: Figures(0.7991, 0.598, 0.8169, 0.7812, 0.908),
    },
}
# Its Table 4: by classifier, then encoding.
BY_CLASSIFIER = {
    "RF": {
        "CKSNAP": Figures(0.7254, 0.450, 0.7200, 0.7100, 0.800),
        "ENAC": Figures(0.7098, 0.425, 0.7700, 0.6700, 0.790),
        "k-mer": Figures(0.7857, 0.571, 0.8000, 0.7700, 0.880),
        "Fusion": Figures(0.7991, 0.598, 0.8188, 0.7812, 0.908),
    },
    "AB": {
        "CKSNAP": Figures(0.6903, 0.381, 0.6900, 0.6900, 0.746),
        "ENAC": Figures(0.6702, 0.342, 0.7240, 0.6540, 0.736),
        "k-mer": Figures(0.7030, 0.406, 0.7060, 0.7020, 0.772),
        "Fusion": Figures(0.6957, 0.391, 0.6920, 0.6970, 0.766),
    },
    "SVM": {
        "CKSNAP": Figures(0.6675, 0.335, 0.6550, 0.6720, 0.668),
        "ENAC": Figures(0.4993, -0.01, 0.5990, 0.4990, 0.499),
        "k-mer": Figures(0.7674, 0.536, 0.7360, 0.7850, 0.767),
        "Fusion": Figures(0.7756, 0.571, 0.7725, 0.7710, 0.862),
    },
    "NB": {
        "CKSNAP": Figures(0.6709, 0.342, 0.6570, 0.6760, 0.744),
        "ENAC": Figures(0.6883, 0.377, 0.6860, 0.6890, 0.755),
        "k-mer": Figures(0.7761, 0.554, 0.8180, 0.7550, 0.854),
        "Fusion": Figures(0.7875, 0.576, 0.8160, 0.7720, 0.863),
    },
}
# Its Table 5, on the test set of i4mC-Mouse.
BY_METHOD = {
    "4mCpred-EL": Figures(0.7910, 0.584, 0.7572, 0.8251, 0.881),
    "i4mC-Mouse": Figures(0.8161, 0.633, 0.8071, 0.8252, 0.920),
    "model_4mc": Figures(0.8541, 0.711, 0.8200, 0.8913, 0.944),
}
