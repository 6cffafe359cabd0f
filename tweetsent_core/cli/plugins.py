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
    from tweetsent_core.workflows.plugins import MAIN_KINDS
    from tweetsent_core.workflows.plugins import plugins as installed

    found = installed(kind)
    if as_json:
        print_json(found)
        return
    rows, specialised = [], dict[str, list[str]]()
    for info in found:
        if not (kind or info.error or info.kind in MAIN_KINDS):
            specialised.setdefault(info.kind, []).append(info.name)
            continue
        purpose = f"ERROR: {info.error}" if info.error else info.purpose
        parameters = " ".join(f"{name}={json.dumps(default)}" for name, default in info.parameters.items())
        rows.append((info.kind, info.name, info.source, purpose, parameters))
    print_table(["kind", "name", "source", "purpose", "parameters"], rows)
    if specialised:
        print("\nSpecialised kinds. `tweetsent plugins KIND` describes those of one.")
        print_table(["kind", "names"], [(each, ", ".join(names)) for each, names in specialised.items()])
