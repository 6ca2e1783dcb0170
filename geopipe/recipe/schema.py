"""The JSON Schema of recipes, with which an editor completes and checks them."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from geopipe.recipe import registry
from geopipe.recipe.model import Envelope
from geopipe.steps.kit.style import Style

PARAMETER = {"type": "string", "pattern": r"\$\{"}
NUMBER_AS_TEXT = {"type": "string", "pattern": r"^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$"}
ANNOTATIONS = ("description", "default")


def _as_written(schema: Any) -> Any:
    """A recipe is looser than its models: a name may look like a number, one item needs no list, ${x} is anything."""
    if isinstance(schema, list):
        return list(map(_as_written, schema))
    if not isinstance(schema, dict):
        return schema
    schema = {key: value for key, value in schema.items() if key != "title"}
    for key in schema.keys() & {"properties", "$defs"}:
        schema[key] = {name: _as_written(inner) for name, inner in schema[key].items()}
    for key in schema.keys() & {"items", "prefixItems", "anyOf", "additionalProperties"}:
        schema[key] = _as_written(schema[key])
    kind = schema.get("type")
    if kind == "string" and not schema.keys() & {"enum", "const"}:
        return schema | {"type": ["string", "number", "boolean", "null"]}
    if kind in (None, "object", "null"):
        return schema
    if "enum" in schema:
        schema["enum"] += [int(word) for word in schema["enum"] if str(word).isdecimal()]
        del schema["type"]
    others = [PARAMETER, *[NUMBER_AS_TEXT] * (kind in ("number", "integer")), *filter(None, [schema.get("items")])]
    notes = {key: schema.pop(key) for key in ANNOTATIONS if key in schema}
    return notes | {"anyOf": [schema, *others]}


def build() -> dict[str, Any]:
    steps = {name: step for name in registry.names() if (step := registry.find(name))}
    models: list[type[BaseModel]] = [Envelope, Style, *steps.values()]
    references, shared = models_json_schema([(model, "validation") for model in models])
    definitions = _as_written(shared)["$defs"]
    root = definitions.pop("Envelope")
    definitions["Source"] = {
        "anyOf": [definitions["Source"], {"type": "string"}, {"type": "array", "items": {"type": "string"}}]
    }
    style = references[Style, "validation"]
    for step in steps.values():
        if step.has_usual_style():
            own = definitions[references[step, "validation"]["$ref"].rpartition("/")[2]]
            own["properties"]["style"]["anyOf"] = [style, {"type": "object", "additionalProperties": style}]
    definitions["step"] = {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"enum": list(steps), "description": "`geopipe steps` lists them."}},
        "allOf": [
            {
                "if": {"required": ["type"], "properties": {"type": {"const": name}}},
                "then": references[step, "validation"],
            }
            for name, step in steps.items()
        ],
    }
    for section in ("transforms", "steps"):
        description = root["properties"][section]["description"]
        root["properties"][section] = {"description": description, "type": "array", "items": {"$ref": "#/$defs/step"}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **root,
        "title": "geopipe recipe",
        "description": "An analysis for geopipe to run.",
        "$defs": definitions,
    }
