"""The base of everything that a user writes: strict, immutable, with errors that name the field."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from oddplot.errors import Fault, InputError, LimitError

MAX_VALUES = 2_000_000
MAX_FAULTS = 50_000

# PostgreSQL cannot store NUL.
Text = Annotated[str, StringConstraints(max_length=20_000, pattern=r"^[^\x00]*$")]
Label = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]


class Spec(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        # A process builds the validators of only those models that it parses.
        defer_build=True,
    )

    @classmethod
    def build_all(cls) -> None:
        """Before forking, so that the forks share the validators."""
        for model in cls.__subclasses__():
            model.model_rebuild()
            model.build_all()


def parse[Model: BaseModel](model: type[Model], document: object) -> Model:
    """Validate a document, or raise an InputError that lists every fault."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise as_input_error(error, document) from None


def as_input_error(error: ValidationError, document: object) -> InputError:
    if (count := error.error_count()) > MAX_FAULTS:
        return LimitError(f"{count:,} values are wrong, too many to list; try a small part first")
    faults: list[Fault] = []
    for detail in error.errors():
        path = _path(detail, document)
        cause = detail.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            faults += [Fault(f"{path}.{field}".strip("."), text) for field, text in cause.faults]
        else:
            faults.append(Fault(path, _message(detail)))
    return InputError.listing(faults)


def _path(detail: ErrorDetails, document: Any) -> str:
    """The place in the user's document, without the steps that pydantic adds for unions."""
    path = ""
    for step in detail["loc"]:
        if isinstance(document, list) and isinstance(step, int) and step < len(document):
            path, document = f"{path}[{step}]", document[step]
        elif isinstance(document, Mapping) and step in document:
            path, document = f"{path}.{step}", document[step]
    if detail["type"] == "missing":
        path += f".{detail['loc'][-1]}"
    elif detail["type"].startswith("union_tag") and "'" in detail["ctx"]["discriminator"]:
        path += "." + detail["ctx"]["discriminator"].strip("'")
    return path.removeprefix(".")


def _message(detail: ErrorDetails) -> str:
    context = detail.get("ctx", {})
    match detail["type"]:
        case "extra_forbidden":
            return "unknown field; check its spelling or remove it"
        case "missing" | "union_tag_not_found":
            return "required"
        case "union_tag_invalid":
            return f"unknown choice {context['tag']!r}; use one of {context['expected_tags']}"
        case "model_type" | "model_attributes_type":
            return "should be an object with named fields"
        case "string_pattern_mismatch" if r"\x00" in context["pattern"]:
            return "contains a control character; remove it"
        case _:
            return detail["msg"].removeprefix("Value error, ")
