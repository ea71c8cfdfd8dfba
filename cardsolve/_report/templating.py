"""The HTML templates. Their pages load nothing, so they work offline."""

import jinja2

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("cardsolve._report"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template: str, **values: object) -> str:
    """A page, with every value escaped."""
    return _TEMPLATES.get_template(template).render(**values)
