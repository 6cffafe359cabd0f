import json
from typing import Annotated

from typer import Argument

from tweetsent_core.cli import options as o
from tweetsent_core.cli.terminal import print_json, print_table


def plugins(
    kind: Annotated[str | None, Argument(help="Only this kind, such as seeder.")] = None,
    as_json: o.Json = False,
) -> None:
    """List the installed packs, recipes and strategies, with their sources, purposes and parameters."""
    from tweetsent_core.workflows.plugins import plugins as installed

    found = installed(kind)
    if as_json:
        print_json(found)
        return
    rows = []
    for info in found:
        purpose = f"ERROR: {info.error}" if info.error else info.purpose
        parameters = " ".join(f"{name}={json.dumps(default)}" for name, default in info.parameters.items())
        rows.append((info.kind, info.name, info.source, purpose, parameters))
    print_table(["kind", "name", "source", "purpose", "parameters"], rows)
