import time


def eventually(condition, seconds=60, pause=0.05):
    """The first true value of `condition()`. The limit only ends a hang; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return value
