"""The experiments of the papers behind the tasks. Each is a script of its own, and has no limit to meet."""
