"""Fitting, freezing and measuring models. Prediction imports nothing from here."""
