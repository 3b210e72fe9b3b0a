"""The tasks. Each module has a `run(context)` that reads features, calls earlybell_ml and saves predictions."""
