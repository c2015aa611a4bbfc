"""Writes a static site for several runs: a folder of reports for each, and an index that compares them."""

from collections.abc import Mapping
from pathlib import Path

from pipeline.game.rules import Rules
from pipeline.locales import rule_clauses
from pipeline.report import check_reports_folder, overwrite_remedy, write_reports
from pipeline.report.figures.growth import growth_figures
from pipeline.report.rendering import render
from pipeline.report.stats.rule_comparison import changed_rules, compare_runs
from pipeline.report.words import Words
from pipeline.store.generated import write_generated
from pipeline.store.paths import refuse_to_replace
from pipeline.store.run_folder import RunFolder

INDEX = "index.html"


def write_site(runs: Mapping[str, RunFolder], folder: Path, lang: str, overwrite: bool) -> None:
    """Write the site. Every folder is checked before any is written."""
    for name, run in runs.items():
        if name.casefold() == INDEX:
            refuse_to_replace(f"the run {name} has the same name as the site's index page", "name", None)
        check_reports_folder(folder, run.path, overwrite, [INDEX])
        check_reports_folder(folder / name, run.path, overwrite)
    remedy = None if overwrite else overwrite_remedy(runs.values(), folder, lang)
    reports = {name: write_reports(run, folder / name, lang, overwrite, remedy) for name, run in runs.items()}
    groups = {name: data.groups for name, data in reports.items()}
    rules = {name: run.manifest.spec.rules for name, run in runs.items()}
    say = Words(lang, many_targets=any(len(run.manifest.spec.targets) > 1 for run in runs.values()))
    page = render(
        "site.html.jinja",
        say=say,
        name=say("comma").join(runs),
        headline=say("site_headline", count=len(runs)),
        runs=runs,
        groups=groups,
        figures=growth_figures(runs, groups, say),
        comparisons=[
            (comparison, _describe_rule_changes(rules[comparison.name], rules[comparison.base], say))
            for comparison in compare_runs(runs)
        ],
    )
    write_generated(folder / INDEX, page, remedy)


def _describe_rule_changes(rules: Rules, base: Rules, say: Words) -> str:
    now, before = rule_clauses(rules, say.lang), rule_clauses(base, say.lang)
    changes = (now.get(name) or say("no_longer", rule=before[name]) for name in changed_rules(rules, base))
    text = say("separator").join(changes)
    return text[0].upper() + text[1:]
