"""Reading a request's body within limits, and the JSON that errors are given in."""

import json
import math
from typing import Any, TypeVar

from fastapi import Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 64
_TOO_DEEP = f"It is nested more than {MAX_DEPTH} deep."

Model = TypeVar("Model", bound=BaseModel)


class Problem(Exception):
    def __init__(self, status: int, *causes: tuple[str, str]) -> None:
        """Each cause is a field's name, and what is wrong with it."""
        self.status, self.causes = status, causes

    def response(self) -> JSONResponse:
        detail = [{"field": field, "cause": cause} for field, cause in self.causes]
        headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}.get(self.status)
        return JSONResponse({"detail": detail}, self.status, headers)


def invalid(errors: Any) -> Problem:
    """Converts pydantic's errors, and leaves out their values, which may be a customer's words."""
    places = [[p for p in each["loc"] if p not in ("query", "path", "header")] for each in errors]
    names = [".".join(map(str, place)) or "body" for place in places]
    return Problem(422, *zip(names, (each["msg"] for each in errors), strict=True))


async def read_bytes(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            raise Problem(413, ("body", "The request is over 1 MB."))
    return bytes(body)


async def read_model(request: Request, model: type[Model]) -> Model:
    return _parse(await read_bytes(request), model)


async def read_optional_model(request: Request, model: type[Model]) -> Model:
    body = await read_bytes(request)
    return _parse(body, model) if body.strip() else model()


def _parse(body: bytes, model: type[Model]) -> Model:
    try:
        return model.model_validate(_storable(json.loads(body), "", 1))
    except ValidationError as error:
        raise invalid(error.errors()) from error
    except RecursionError as error:
        raise Problem(422, ("body", _TOO_DEEP)) from error
    except ValueError as error:
        raise Problem(422, ("body", f"This is not JSON: {error}")) from error


def documented(model: type[BaseModel], *, required: bool = True) -> dict[str, Any]:
    """Returns the OpenAPI description of a body that FastAPI does not read itself."""
    content = {"application/json": {"schema": model.model_json_schema()}}
    return {"requestBody": {"required": required, "content": content}}


def _storable(value: Any, field: str, depth: int) -> Any:
    """Refuses now any value that a checkpoint cannot hold, since it would fail the run later."""
    if isinstance(value, dict | list) and depth > MAX_DEPTH:
        raise Problem(422, (field or "body", _TOO_DEEP))
    if isinstance(value, dict):
        named = {_storable(key, field, depth): part for key, part in value.items()}
        return {key: _storable(part, field or key, depth + 1) for key, part in named.items()}
    if isinstance(value, list):
        return [_storable(part, field, depth + 1) for part in value]
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    too_big = isinstance(value, int) and not -(2**63) <= value < 2**63
    if too_big or (isinstance(value, float) and not math.isfinite(value)):
        raise Problem(422, (field or "body", "A number must be finite and fit in 64 bits."))
    return value
