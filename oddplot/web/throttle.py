"""Limits on what one network address may do in a minute.

Counts stay in this process's memory for that minute, so no address is ever stored.
"""

import time
from collections import Counter

from flask import request
from werkzeug.exceptions import TooManyRequests

from oddplot import config


def caller() -> str:
    forwarded = request.environ.get("HTTP_X_FORWARDED_FOR") if config.behind_proxy() else None
    # The last entry is our own proxy's word; the caller could have written the others.
    return str(forwarded or request.remote_addr).rpartition(",")[2].strip()


class Throttle:
    def __init__(self, per_minute: int, what: str) -> None:
        self._per_minute = per_minute
        self._what = what
        self._ends = 0.0
        self._counts: Counter[str] = Counter()

    def check(self) -> None:
        """Raise a 429 if the caller has used up this minute's allowance."""
        now = time.monotonic()
        if now >= self._ends:
            self._ends, self._counts = now + 60, Counter()
        if self._counts[caller()] >= self._per_minute:
            raise TooManyRequests(
                f"The limit is {self._per_minute:,} {self._what} a minute from one address.",
                retry_after=int(self._ends - now) + 1,
            )

    def count(self) -> None:
        self._counts[caller()] += 1
