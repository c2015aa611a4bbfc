"""A small static site for several runs: the reports of each in a folder, and an index that compares them."""

from collections.abc import Mapping
from pathlib import Path

from pipeline.game.rules import Rules
from pipeline.locales import rule_clauses
from pipeline.report import check_reports_folder, report_remedy, write_reports
from pipeline.report.figures.growth import growth_figures
from pipeline.report.rendering import render
from pipeline.report.stats.rescues import changed_rules, comparisons
from pipeline.report.words import Words
from pipeline.store.generated import write_generated
from pipeline.store.owned import refuse_to_replace
from pipeline.store.run_folder import RunFolder

INDEX = "index.html"


def write_site(runs: Mapping[str, RunFolder], folder: Path, lang: str, overwrite: bool) -> None:
    """Every folder is checked before any is written."""
    for name, run in runs.items():
        if name.casefold() == INDEX:
            refuse_to_replace(f"the run {name} would take the place of the site's index", "name", None)
        check_reports_folder(folder, run.path, overwrite, [INDEX])
        check_reports_folder(folder / name, run.path, overwrite)
    remedy = None if overwrite else report_remedy(runs.values(), folder, lang)
    groups = {
        name: write_reports(run, folder / name, lang, overwrite, remedy).groups for name, run in runs.items()
    }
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
            (each, _changes_text(rules[each.name], rules[each.base], say)) for each in comparisons(runs)
        ],
    )
    write_generated(folder / INDEX, page, remedy)


def _changes_text(rules: Rules, base: Rules, say: Words) -> str:
    now, before = rule_clauses(rules, say.lang), rule_clauses(base, say.lang)
    changes = (now.get(name) or say("no_longer", rule=before[name]) for name in changed_rules(rules, base))
    text = say("separator").join(changes)
    return text[0].upper() + text[1:]
