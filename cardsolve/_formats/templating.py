"""The HTML templates. Their pages load nothing, so they work offline."""

import functools
from pathlib import Path

import jinja2

# The style and the script that the reports hold, and that the study table's pages load.
COMPONENTS = tuple(Path(__file__).with_name("templates").glob("components.*"))


@functools.cache
def _templates(package: str) -> jinja2.Environment:
    """The templates of a package, together with the shared ones that they extend."""
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*map(jinja2.PackageLoader, (package, __package__))]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def render(package: str, template: str, **values: object) -> str:
    """A page from a package's folder of templates, with every value escaped."""
    return _templates(package).get_template(template).render(**values)
