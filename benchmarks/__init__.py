"""Speed, measured beside its baselines. Run `python -m benchmarks --help` in the checkout."""
