"""Logs as JSON lines on standard error, each with the id of the request that caused it."""

import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

from pydantic_core import to_json

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def line(level: str, **fields: object) -> str:
    entry = {"time": datetime.now(UTC), "level": level, "request_id": request_id.get(), **fields}
    return to_json(entry).decode()


def headline(error: BaseException) -> str:
    """An error's first line only: PostgreSQL quotes the row's values in those that follow."""
    return f"{type(error).__name__}: {error}".splitlines()[0]


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, object] = {"logger": record.name, "message": record.getMessage()}
        if record.exc_info and (error := record.exc_info[1]):
            fields |= {"error": headline(error), "stack": traceback.format_tb(error.__traceback__)}
        return line(record.levelname.lower(), **fields)


CONFIG = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonFormatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {},
}
