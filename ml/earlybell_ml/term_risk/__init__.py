"""Estimators of a student's risk next term. `wils` is imported on its own, since it loads torch."""
