"""Small, seeded changes to valid objects, guided by the table of built-in kinds."""

import copy
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from api_server import Json

TEXTS = ["", "a", "web", "Web", "a_b", "a.b", "a-", "9a", "80", "a b", " a", "a/b", "example.com/a", "a/b/c", "a:b"]
TEXTS += ["*.example.com", "/", "/a", "/a/../b", "../a", ".a", "a" * 16, "a" * 53, "a" * 64, "a" * 254, "None", "v1"]
TEXTS += ["*", "10.96.0.77", "10.0.0.0/8", "127.0.0.1", "fd00::1", "cpu", "a=b", "a%", "é"]
NUMBERS = [-1, 0, 1, 2, 5, 31, 100, 101, 512, 700, 3601, 30100, 65536, 200_000, 2**31 - 1]
POOLS: dict[str, list[Any]] = {
    "string": TEXTS,
    "bool": [True, False],
    "int32": NUMBERS,
    "int64": [*NUMBERS, 2**33],
    "number": [-1, 0, 1.5],
    "quantity": [0, 1, 0.5, "-1", "1m", "1500m", "3Mi", "1Gi", "1024Mi", "1e3", "100Ti", "1GB", ""],
    "int-or-string": [-1, 0, 1, 80, 70000, "", "1", "0%", "50%", "150%", "http", "Http"],
    "bytes": ["", "e30=", "YQ==", "YQ", "not base64"],
    "time": ["2026-01-31T12:00:00Z", "2026-01-31"],
}
MISFITS: list[Any] = [None, None, None, "a", 1, 1.5, True, [], {}, ["a"], {"a": "b"}]
# The server owns these, or krmfn leaves them to those who apply an object.
LEFT_ALONE = {"status", "managedFields", "resourceVersion", "uid", "deletionTimestamp", "generation", "selfLink"}


@dataclass
class Place:
    holder: Any
    key: Any
    shape: str
    role: str
    path: str


class Mutator:
    def __init__(self, table: Path, seeds: list[Json], minor: int) -> None:
        self.kinds: dict[tuple[str, str], str] = {}
        self.types: dict[str, dict[str, str]] = {}
        # What has been seen in each role, which is a type's field, and the keys of maps.
        self.seen: dict[str, list[Any]] = defaultdict(list)
        owner = ""
        for line in table.read_text().splitlines():
            head, _, values = line.partition("=")
            match head.split():
                case ["kind", kind, api_version, name, *_] if line[0] != " ":
                    self.kinds[kind, api_version] = name
                case ["type", name] if line[0] != " ":
                    self.types[owner := name] = {}
                case [field, shape, *releases] if line[0] == " ":
                    first, last = map(int, releases[0].split("-")) if releases else (minor, minor)
                    if first <= minor <= last:
                        self.types[owner][field] = shape.lstrip("*").replace("JSONSchemaPropsOrArray", owner)
                    role = f"{owner}.{field}" + "[]" * shape.count("[]")
                    self.seen[role] += [value.split("@")[0] for value in values.split(",") if values]
        for seed in seeds:
            for place in self.places(seed):
                self.seen[place.role].append(place.holder[place.key])
                if place.role.endswith("{}"):
                    self.seen["keys of " + place.role].append(place.key)

    def places(self, thing: Json) -> list[Place]:
        return list(self.within(Place([thing], 0, self.kinds[thing["kind"], thing["apiVersion"]], "", "")))

    def within(self, place: Place) -> Iterator[Place]:
        yield place
        value, (around, inner) = place.holder[place.key], (place.shape[:2], place.shape[2:])
        if around == "[]" and isinstance(value, list) or around == "{}" and isinstance(value, dict):
            for key in range(len(value)) if isinstance(value, list) else value:
                yield from self.within(Place(value, key, inner, place.role + around, f"{place.path}[{key}]"))
        elif isinstance(value, dict):
            for key, shape in self.types.get(place.shape, {}).items():
                if key in value and (place.path or key not in ("apiVersion", "kind")):
                    yield from self.within(Place(value, key, shape, f"{place.shape}.{key}", f"{place.path}.{key}"))

    def make(self, random: Random, shape: str, role: str, depth: int = 0) -> Any:
        if self.seen[role] and random.random() < 0.6:
            return copy.deepcopy(random.choice(self.seen[role]))
        if shape.startswith("[]"):
            return [self.make(random, shape[2:], role + "[]", depth) for _ in range(random.choice([0, 1, 1, 1, 2]))]
        if shape.startswith("{}"):
            return {self.key(random, role + "{}"): self.make(random, shape[2:], role + "{}", depth)}
        if fields := [field for field in self.types.get(shape, {}) if field not in LEFT_ALONE]:
            chosen = random.sample(fields, min(len(fields), random.randrange(4) if depth < 3 else 0))
            return {name: self.make(random, self.types[shape][name], f"{shape}.{name}", depth + 1) for name in chosen}
        return random.choice(POOLS.get(shape, [{}]))

    def key(self, random: Random, role: str) -> str:
        return str(random.choice(random.choice([self.seen["keys of " + role] or TEXTS, TEXTS])))

    def change(self, random: Random, thing: Json) -> str:
        """Changes the object in one place, and says how."""
        places = self.places(thing)
        # All kinds have metadata, which would otherwise take most of the turns.
        place = random.choices(places, [0.2 if ".metadata" in place.path else 1 for place in places])[0]
        holder, key, path, draw = place.holder, place.key, place.path, random.random()
        fields = [field for field in self.types.get(place.shape, {}) if field not in LEFT_ALONE]
        if isinstance(holder[key], dict) and fields and (draw < 0.6 or not path):
            name = random.choice([field for field in fields if path or field not in ("apiVersion", "kind")])
            value = self.make(random, self.types[place.shape][name], f"{place.shape}.{name}")
            holder, key, path = holder[key], name if draw > 0.02 else name + "s", f"{path}.{name}"
            holder[key] = value
        elif draw > 0.8:
            del holder[key]
            return f"{path} removed"
        elif draw > 0.7 and isinstance(holder, list):
            holder.append(copy.deepcopy(holder[key]))
            return f"{path} repeated"
        elif draw > 0.5 and place.role.endswith("{}"):
            holder[name := self.key(random, place.role)] = holder.pop(key)
            return f"{path} renamed to {name[:40]!r}"
        elif draw < 0.05:
            holder[key] = copy.deepcopy(random.choice(MISFITS))
        else:
            holder[key] = self.make(random, place.shape, place.role)
        return f"{path} = {json.dumps(holder[key])[:200]}"
