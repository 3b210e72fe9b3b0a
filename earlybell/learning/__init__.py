"""What every task needs around its estimators: features in, models kept, predictions out."""
