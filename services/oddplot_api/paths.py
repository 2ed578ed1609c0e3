"""The variable parts of the API's addresses."""

from pydantic import BaseModel


class ExperimentPath(BaseModel):
    id: str


class LineupPath(ExperimentPath):
    name: str
