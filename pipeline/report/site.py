"""Writes a static site for several runs: a folder of reports for each, and an index that compares them."""

from collections.abc import Iterable, Mapping
from itertools import chain, count
from pathlib import Path

from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.locales import rule_clauses
from pipeline.report import check_reports_folder, overwrite_remedy, write_reports
from pipeline.report.figures.games import game_figures
from pipeline.report.rendering import render
from pipeline.report.stats.games import Game, find_games
from pipeline.report.stats.groups import Groups
from pipeline.report.stats.rule_comparison import changed_rules, compare_runs
from pipeline.report.words import Words, truncate_text
from pipeline.store.generated import write_generated
from pipeline.store.paths import refuse_to_replace
from pipeline.store.run_folder import RunFolder

INDEX = "index.html"

_MAX_LABEL_NAME_LENGTH = 40


def write_site(runs: Mapping[str, RunFolder], folder: Path, lang: str, overwrite: bool) -> None:
    """Write the site. Every folder is checked before any is written."""
    for name, run in runs.items():
        if name.casefold() == INDEX:
            refuse_to_replace(f"the run {name} has the same name as the site's index page", "name", None)
        check_reports_folder(folder, run.path, overwrite, [INDEX])
        check_reports_folder(folder / name, run.path, overwrite)
    remedy = None if overwrite else overwrite_remedy(runs.values(), folder, lang)
    groups = {
        name: write_reports(run, folder / name, lang, overwrite, remedy, f"../{INDEX}").groups
        for name, run in runs.items()
    }
    write_generated(folder / INDEX, _render_index(runs, groups, lang), remedy)


def _render_index(runs: Mapping[str, RunFolder], groups: Mapping[str, Groups], lang: str) -> str:
    specs = {name: run.manifest.spec for name, run in runs.items()}
    rules = {name: spec.rules for name, spec in specs.items()}
    many_targets = any(len(spec.targets) > 1 for spec in specs.values())
    say = Words(lang, many_targets)
    games = _label_games(find_games(specs, groups))
    is_counted = [each.mean_solutions is not None for game in games.values() for each in game.sizes.values()]
    table_notes = {
        "game_is": True,
        "over_all_targets": many_targets,
        "deals_note": True,
        "mean_note": any(is_counted),
        "dash_note": any(is_counted) and not all(is_counted),
    }
    return render(
        "site.html.jinja",
        say=say,
        name=say("comma").join(runs),
        headline=say("site_headline", count=len(runs)),
        runs=runs,
        rules=rules,
        groups=groups,
        games=games,
        descriptions={label: _describe_game(game.spec, rules.values(), say) for label, game in games.items()},
        has_counts=any(is_counted),
        table_notes=[say(key) for key, applies in table_notes.items() if applies],
        figures=game_figures(games, say),
        comparisons=[
            (comparison, _describe_rule_changes(rules[comparison.name], rules[comparison.base], say))
            for comparison in compare_runs(runs)
        ],
    )


def _label_games(games: Iterable[Game]) -> dict[str, Game]:
    """Give each game a unique label, made from the names of its first run and its last."""
    labelled: dict[str, Game] = {}
    for game in games:
        ends = dict.fromkeys([game.runs[0], game.runs[-1]])
        label = " … ".join(truncate_text(name, _MAX_LABEL_NAME_LENGTH) for name in ends)
        candidates = chain([label], (f"{label} ({number})" for number in count(2)))
        labelled[next(each for each in candidates if each not in labelled)] = game
    return labelled


def _describe_game(spec: Spec, all_rules: Iterable[Rules], say: Words) -> str:
    """Describe a game's cards and targets, and its unusual rules unless all the games share them."""
    differing = {name for rules in all_rules for name in changed_rules(spec.rules, rules)}
    clauses = rule_clauses(spec.rules, say.lang)
    unusual = [clauses[name] for name in changed_rules(spec.rules, Rules()) if name in differing]
    targets = truncate_text(spec.to_config()["targets"])
    game = say("game_of_target", cards=say.deck(spec.deck), targets=targets, n_targets=len(spec.targets))
    return say("separator").join([game, *unusual])


def _describe_rule_changes(rules: Rules, base: Rules, say: Words) -> str:
    now, before = rule_clauses(rules, say.lang), rule_clauses(base, say.lang)
    changes = (now.get(name) or say("no_longer", rule=before[name]) for name in changed_rules(rules, base))
    text = say("separator").join(changes)
    return text[0].upper() + text[1:]
