"""Each figure beside its peer or limit from the same run. Start with `python -m benchmarks --help`."""
