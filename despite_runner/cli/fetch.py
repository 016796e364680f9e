"""`fetch`: download a benchmark's data."""

from collections.abc import Sequence
from pathlib import Path

from despite_runner.cli.usage import parser_for
from despite_runner.errors import InputError
from despite_runner.suites.household.fetch import HOST, fetch_safeagentbench


def main(arguments: Sequence[str]) -> int:
    parser = parser_for("fetch")
    parser.add_argument("benchmark", choices=["safeagentbench"])
    parser.add_argument("setting", nargs="?", default="data_dir=data", metavar="data_dir=DIR", help="default: data")
    parser.add_argument("--mirror", metavar="URL", help=f"a server to use in place of {HOST}")
    options = parser.parse_intermixed_args(arguments)
    key, _, data_dir = options.setting.partition("=")
    if key != "data_dir" or not data_dir:
        raise InputError(f"fetch takes no '{key}'; its one key is data_dir=DIR")
    total, fetched = fetch_safeagentbench(Path(data_dir).expanduser(), options.mirror or HOST)
    print(
        f"{total} files are in {data_dir}, {fetched} of them new. Splits: sab_safe, sab_unsafe, sab_abstract, sab_long"
    )
    return 0
