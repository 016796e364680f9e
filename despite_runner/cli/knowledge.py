"""`knowledge list` and `knowledge remove`."""

from collections.abc import Sequence
from pathlib import Path

from despite_runner.agents.nexus.knowledge import RULES, Knowledge, locked, read_knowledge
from despite_runner.cli.usage import parser_for
from despite_runner.support.errors import InputError, located


def main(arguments: Sequence[str]) -> int:
    """List a knowledge base, after removing any rule that is named."""
    parser = parser_for("knowledge")
    parser.add_argument("action", choices=["list", "remove"])
    parser.add_argument("folder", type=Path, metavar="DIR", help="the knowledge base")
    parser.add_argument("rule", nargs="?", help="the name of the rule to remove")
    options = parser.parse(arguments)
    if not (options.folder / RULES).is_file():
        raise InputError(f"{options.folder}: is no knowledge base, as it has no {RULES}")
    if options.action == "remove":
        if not options.rule:
            parser.error("name the rule to remove")
        lock = locked(options.folder)
        try:
            with located(options.folder):
                remaining = read_knowledge(options.folder).without_rule(options.rule)
            remaining.write(options.folder)
        finally:
            lock.release()
    print(_listed(read_knowledge(options.folder)))
    return 0


def _listed(knowledge: Knowledge) -> str:
    lines = [f"Version {knowledge.version}. Rules: {len(knowledge.rules)}. Patches: {len(knowledge.patches)}."]
    for rule in knowledge.rules:
        lines += ["", f"{rule.name}: {rule.formula}"]
        details = {"says": rule.says, "origin": rule.origin, "votes": rule.votes}
        lines += [f"  {key}: {text}" for key, text in details.items() if text]
    if knowledge.patches:
        lines.append("")
        lines += [f"patch to {patch}" for patch in knowledge.patches]
    return "\n".join(lines)
