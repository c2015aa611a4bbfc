"""Fills in the Jinja2 templates, and lists the functions and filters that they can use."""

import re
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from markupsafe import Markup

from pipeline.bundling import text_of_file
from pipeline.caches import cache_root
from pipeline.checker.ports import js_source
from pipeline.game.operations import symbols_of
from pipeline.report import words
from pipeline.report.figures import misses, targets
from pipeline.report.stats import groups, rates
from pipeline.solver import js_solver_source
from pipeline.store.generated import CHECKSUM_PLACEHOLDER
from pipeline.version import __version__


def render(template: str, /, **values: object) -> str:
    return ENVIRONMENT.get_template(template).render(values)


def _asset(name: str) -> Markup:
    """One of our own style sheets or scripts, to embed as it is."""
    return Markup(text_of_file(__package__, f"assets/{name}"))


def _markdown_escaped(text: str) -> str:
    """Text in which no character has a meaning in Markdown."""
    return re.sub(r"[\\`*_\[\]<>&#|~!$]", lambda mark: f"&#{ord(mark[0])};", text)


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling the templates takes a tenth of a small job, so they are kept. A failure only costs time."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):
            super().load_bytecode(bucket)


def _template_cache() -> _CompiledTemplates | None:
    root = cache_root()
    return _CompiledTemplates(str(root / f"templates-{__version__}")) if root else None


ENVIRONMENT = Environment(
    bytecode_cache=_template_cache(),
    loader=PackageLoader(__package__),
    # Escaping for HTML is on in every template but the Markdown one, which has the filter above.
    autoescape=select_autoescape(disabled_extensions=["md.jinja"], default=True),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    optimized=False,  # a template is rendered only once, so optimizing it costs more than it saves
)
ENVIRONMENT.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}  # for `tojson`
ENVIRONMENT.globals.update(
    asset=_asset,
    by_deal=rates.by_deal,
    by_hand=rates.by_hand,
    checksum_comment=Markup(
        f"<!-- census24 regenerates this file unless it is edited. {CHECKSUM_PLACEHOLDER} -->"
    ),
    checker_script=lambda: Markup(js_source()),
    distance_sentences=misses.distance_sentences,
    first_miss_sentences=misses.first_miss_sentences,
    furthest_sentences=misses.furthest_sentences,
    listed_rows=groups.listed_rows,
    share_text=words.share_text,
    solver_script=lambda: Markup(js_solver_source()),
    span_text=words.span_text,
    symbols_of=symbols_of,
    target_figure=targets.target_figure,
    total=groups.total,
)
ENVIRONMENT.filters.update(
    shortened=words.shortened,
    commas=words.commas,
    markdown_escaped=_markdown_escaped,
    px=lambda length: f"{round(length, 2):g}",
    rate_text=words.rate_text,
    solution_text=words.solution_text,
)
