from earlybell.learning.context import TaskContext


def run(context: TaskContext) -> None:
    pass
