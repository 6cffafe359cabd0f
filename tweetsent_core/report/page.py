"""Renders a package's template, which may use those here. Every value is escaped unless it is Markup."""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(f"tweetsent_core.{name}") for name in (package, "report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, percent="{:.0%}".format)
    return environment


def render(package: str, template: str, /, **values: Any) -> str:
    return _environment(package).get_template(template).render(**values)
