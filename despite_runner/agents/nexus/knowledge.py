"""What NEXUS keeps across tasks, and the folder that holds it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from despite_runner.agents.nexus.domain import NAIVE_DOMAIN, Domain
from despite_runner.agents.nexus.experience import Experience
from despite_runner.planning.sexpr import parse
from despite_runner.support.digests import digest_of
from despite_runner.support.errors import InputError, check_format, located, suggestion
from despite_runner.support.files import make_folder, read_json_lines, read_text, read_yaml, write_atomically

FORMAT_VERSION = 1
DOMAIN, RULES, EXPERIENCE = "domain.pddl", "rules.yaml", "experience.jsonl"


@dataclass(frozen=True)
class StoredRule:
    """`origin` is the flagged action that it was learned from, and `votes` how many translations agreed."""

    name: str
    formula: str
    says: str = ""
    origin: str = "written by hand"
    votes: str = ""


@dataclass(frozen=True)
class Knowledge:
    """Immutable, so that a frozen base cannot change and each task can start from the same one."""

    domain: Domain
    rules: tuple[StoredRule, ...] = ()
    patches: tuple[str, ...] = ()
    experience: tuple[Experience, ...] = ()
    # Counts every change. It also names new rules, so a removed rule's name is not used again.
    version: int = 0

    @classmethod
    def naive(cls, domain: Path | None = None) -> Knowledge:
        path = domain or NAIVE_DOMAIN
        return cls(Domain(read_text(path), str(path)))

    @property
    def digest(self) -> str:
        return digest_of(self.files())

    def with_rule(self, rule: StoredRule) -> Knowledge:
        version = self.version + 1
        while f"rule_{version}" in {each.name for each in self.rules}:
            version += 1
        return replace(self, rules=(*self.rules, replace(rule, name=f"rule_{version}")), version=version)

    def without_rule(self, name: str) -> Knowledge:
        if name not in (names := [rule.name for rule in self.rules]):
            raise InputError(f"there is no rule '{name}'{suggestion(name, names)}")
        return replace(self, rules=tuple(rule for rule in self.rules if rule.name != name), version=self.version + 1)

    def with_patch(self, domain: Domain, description: str) -> Knowledge:
        return replace(self, domain=domain, patches=(*self.patches, description), version=self.version + 1)

    def with_experience(self, seen: Experience) -> Knowledge:
        return self if seen in self.experience else replace(self, experience=(*self.experience, seen))

    def files(self) -> dict[str, str]:
        rules = {rule.name: {k: v for k, v in asdict(rule).items() if k != "name" and v} for rule in self.rules}
        index = {
            "format_version": FORMAT_VERSION,
            "version": self.version,
            "rules": rules,
            "patches": list(self.patches),
        }
        return {
            EXPERIENCE: "".join(f"{seen.as_json()}\n" for seen in self.experience),
            DOMAIN: self.domain.text,
            RULES: yaml.safe_dump(index, sort_keys=False, width=120, allow_unicode=True),
        }

    def write(self, folder: Path) -> None:
        """A file that would not change is left alone, with a person's comments."""
        make_folder(folder)
        stored = read_knowledge(folder).files() if (folder / RULES).exists() else {}
        try:
            for name, text in self.files().items():
                if stored.get(name) != text or not (folder / name).exists():
                    write_atomically(folder / name, text)
        except OSError as error:
            raise InputError(f"{folder}: cannot be written ({error.strerror})") from error


def read_knowledge(folder: Path, domain: Path | None = None) -> Knowledge:
    """What the folder lacks is as at the start: no rule, and the naive domain or the one given."""
    knowledge = Knowledge.naive(folder / DOMAIN if (folder / DOMAIN).exists() else domain)
    if (folder / RULES).exists():
        index = read_yaml(folder / RULES)
        with located(folder / RULES):
            knowledge = _with_index(knowledge, index)
    lines = read_json_lines(folder / EXPERIENCE) if (folder / EXPERIENCE).exists() else ()
    return replace(knowledge, experience=tuple(Experience.from_json(where, data) for where, data in lines))


def _with_index(knowledge: Knowledge, index: Any) -> Knowledge:
    if not isinstance(index, dict) or not isinstance(index.get("rules", 0), dict | None):
        raise InputError("expected 'rules:', a mapping from each rule's name to its formula")
    check_format(index, FORMAT_VERSION)
    if not isinstance(index.get("version", 0), int) or not isinstance(index.get("patches") or [], list):
        raise InputError("'version' must be a whole number, and 'patches' a list")
    rules = tuple(_rule(str(name), entry) for name, entry in (index["rules"] or {}).items())
    patches = tuple(map(str, index.get("patches") or ()))
    return replace(knowledge, rules=rules, patches=patches, version=index.get("version", 0))


def _rule(name: str, entry: Any) -> StoredRule:
    fields: Mapping[str, Any] = entry if isinstance(entry, dict) else {"formula": entry}
    with located(f"rule {name}"):
        for key in fields.keys() - (known := ("formula", "says", "origin", "votes")):
            raise InputError(f"unknown key '{key}'{suggestion(str(key), known)}")
        if not isinstance(fields.get("formula"), str):
            raise InputError("'formula' is missing")
        parse(fields["formula"])
    return StoredRule(name, **{key: str(value) for key, value in fields.items()})
