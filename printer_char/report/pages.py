"""The templates that all pages are made from. Whatever is put into them is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from printer_char.report.plots.drawing import css_color


def _number(value: float | None, decimals: int = 2, signed: bool = False) -> str:
    if value is None:
        return "–"
    return f"{value:{'+' * signed}z,.{decimals}f}".replace("-", "−")


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("printer_char.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": _number, "css_color": css_color}
    return environment.get_template(template).render(values)
