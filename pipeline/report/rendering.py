"""Renders the Jinja2 templates, and registers the functions and filters that they can use."""

import re
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from markupsafe import Markup

from pipeline.bundling import read_resource
from pipeline.caches import cache_root
from pipeline.checker.ports import js_source
from pipeline.game.operations import symbols_of
from pipeline.game.rules import irrelevant_rules
from pipeline.report import words
from pipeline.report.examples import distinct_examples
from pipeline.report.figures import measure_change_note, misses, solution_counts, targets, targets_made
from pipeline.report.stats import groups
from pipeline.solver import solver_source
from pipeline.store.generated import CHECKSUM_PLACEHOLDER
from pipeline.version import __version__


def render(template: str, /, **values: object) -> str:
    return ENVIRONMENT.get_template(template).render(values)


def _read_asset(name: str) -> Markup:
    """Return a style sheet or script from assets/, marked as safe to embed verbatim."""
    return Markup(read_resource(__package__, f"assets/{name}"))


def _escape_markdown(text: str) -> str:
    """Replace the characters that are special in Markdown with HTML character references."""
    return re.sub(r"[\\`*_\[\]<>&#|~!$]", lambda mark: f"&#{ord(mark[0])};", text)


class _TemplateCache(FileSystemBytecodeCache):
    """A bytecode cache that ignores errors. Without it, compiling templates is a tenth of a small job."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):
            super().load_bytecode(bucket)


def _template_cache() -> _TemplateCache | None:
    root = cache_root()
    return _TemplateCache(str(root / f"templates-{__version__}")) if root else None


ENVIRONMENT = Environment(
    bytecode_cache=_template_cache(),
    loader=PackageLoader(__package__),
    # HTML escaping is on, except in the Markdown templates, which use `escape_markdown`.
    autoescape=select_autoescape(disabled_extensions=["md.jinja"], default=True),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    optimized=False,  # a template is rendered only once, so optimizing it costs more than it saves
)
ENVIRONMENT.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}  # for `tojson`
ENVIRONMENT.globals.update(
    asset=_read_asset,
    share_of_deals=groups.share_of_deals,
    share_of_hands=groups.share_of_hands,
    checksum_comment=Markup(
        f"<!-- census24 regenerates this file unless it is edited. {CHECKSUM_PLACEHOLDER} -->"
    ),
    checker_script=lambda: Markup(js_source(for_board=True)),
    distance_sentences=misses.distance_sentences,
    distinct_examples=distinct_examples,
    first_miss_figure=misses.first_miss_figure,
    irrelevant_rules=irrelevant_rules,
    measure_change_note=measure_change_note,
    most_solutions_note=solution_counts.most_solutions_note,
    listed_rows=groups.listed_rows,
    format_share=words.format_share,
    solver_script=lambda: Markup(solver_source("js")),
    format_span=words.format_span,
    symbols_of=symbols_of,
    target_figure=targets.target_figure,
    targets_made_figure=targets_made.targets_made_figure,
    total=groups.total,
)
ENVIRONMENT.filters.update(
    truncate_text=words.truncate_text,
    format_mean=words.format_mean,
    format_number=words.format_number,
    escape_markdown=_escape_markdown,
    px=lambda length: f"{round(length, 2):g}",
    format_rate=words.format_rate,
    format_solution=words.format_solution,
)
