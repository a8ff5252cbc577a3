"""Reads a request's JSON body within limits, and defines the JSON that errors are given in.

Routes read their bodies through this module, since FastAPI would read a body of any size.
"""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from fastapi import Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError

from sayso.domain.values import Json, JsonObject

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 64
_TOO_DEEP = f"It is nested more than {MAX_DEPTH} deep."

Model = TypeVar("Model", bound=BaseModel)


_HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}


class Problem(Exception):
    """A route raises this to answer with an error. Each cause is a field's name and its fault."""

    def __init__(self, status: int, *causes: tuple[str, str]) -> None:
        self.status = status
        self.causes = causes

    def response(self) -> JSONResponse:
        detail = [{"field": field, "cause": cause} for field, cause in self.causes]
        return JSONResponse({"detail": detail}, self.status, _HEADERS_BY_STATUS.get(self.status))


def invalid(errors: Iterable[Mapping[str, Any]], *, from_fastapi: bool = False) -> Problem:
    """Converts pydantic's errors, and leaves out their values, which may be a customer's words."""
    causes = []
    for error in errors:
        # FastAPI starts a location with the part of the request, such as "query".
        path = error["loc"][1:] if from_fastapi else error["loc"]
        field = ".".join(str(part) for part in path) or "body"
        causes.append((field, error["msg"]))
    return Problem(422, *causes)


async def read_bytes(request: Request) -> bytes:
    """Returns the request's body, and stops reading as soon as it is over MAX_BYTES."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            raise Problem(413, ("body", "The request is over 1 MB."))
    return bytes(body)


async def read_model(request: Request, model: type[Model]) -> Model:
    return _parse(await read_bytes(request), model)


async def read_optional_model(request: Request, model: type[Model]) -> Model:
    """Reads the body as `read_model` does, but gives an empty body the model's defaults."""
    body = await read_bytes(request)
    return _parse(body, model) if body.strip() else model()


def _parse(body: bytes, model: type[Model]) -> Model:
    try:
        value = _storable(json.loads(body), field="", depth=1)
        return model.model_validate(value)
    except ValidationError as error:
        raise invalid(error.errors()) from error
    except RecursionError as error:
        raise Problem(422, ("body", _TOO_DEEP)) from error
    except ValueError as error:
        raise Problem(422, ("body", f"This is not JSON: {error}")) from error


def documented(model: type[BaseModel], *, required: bool = True) -> JsonObject:
    """Returns the OpenAPI description of a body that FastAPI does not read itself."""
    content = {"application/json": {"schema": model.model_json_schema()}}
    return {"requestBody": {"required": required, "content": content}}


def _storable(value: Json, field: str, depth: int) -> Json:
    """Returns the value in a form that LangGraph's checkpoints can store, or raises a Problem.

    A value that cannot be stored would otherwise be accepted now, and fail its run later. `field`
    is the body's top-level key that the value is under, for the error to name.
    """
    if isinstance(value, dict | list) and depth > MAX_DEPTH:
        raise Problem(422, (field or "body", _TOO_DEEP))
    if isinstance(value, dict):
        # The keys are made storable first, since an error in a value quotes its key.
        with_valid_keys = {_storable(key, field, depth): part for key, part in value.items()}
        return {
            key: _storable(part, field or key, depth + 1) for key, part in with_valid_keys.items()
        }
    if isinstance(value, list):
        return [_storable(part, field, depth + 1) for part in value]
    if isinstance(value, str):
        # JSON can spell half of a surrogate pair, which UTF-8 cannot store. It becomes U+FFFD.
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    too_big = isinstance(value, int) and not -(2**63) <= value < 2**63
    not_finite = isinstance(value, float) and not math.isfinite(value)
    if too_big or not_finite:
        raise Problem(422, (field or "body", "A number must be finite and fit in 64 bits."))
    return value
