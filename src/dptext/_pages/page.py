"""The one page system: self-contained HTML from templates that extend base.html."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dptext._pages.wording import UNPRINTABLE, Language, Wording, fitted


def png_address(png: bytes) -> str:
    return "data:image/png;base64," + b64encode(png).decode()


@cache
def _templates(package: str) -> Environment:
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("dptext._pages")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["g"] = "{:.3g}".format
    templates.filters["fitted"] = fitted
    templates.tests["missing"] = pd.isna
    script = files("dptext._pages").joinpath("templates/page.js").read_text(encoding="utf-8")
    templates.globals["script"] = Markup(script)
    templates.globals["script_hash"] = b64encode(sha256(script.encode()).digest()).decode()
    return templates


def render_piece(template: str, say: Wording, /, **values: Any) -> Markup:
    """Fill one of templates/pieces, for a page or for a figure file."""
    piece = _templates("dptext._pages").get_template(f"pieces/{template}")
    return Markup(UNPRINTABLE.sub("", piece.render(say=say, **values)))


def render_page(package: str, template: str, language: Language, /, **values: Any) -> str:
    """Fill a template from the package's `templates` folder. It is given a `say`, if none is."""
    page = _templates(package).get_template(template)
    values.setdefault("say", Wording(language))
    html = UNPRINTABLE.sub("", page.render(values))
    return re.sub("。\n+", "。", html)  # a browser would show the line break as a space
