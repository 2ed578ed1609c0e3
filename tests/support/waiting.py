import time


def eventually(condition, seconds=60):
    """The first true value of `condition()`. The limit only ends a hang; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value
