"""The versus page, served at /. It is one self-contained file per language, and reuses the report's board."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import asdict

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup

from pipeline.bundling import read_resource
from pipeline.game.cards import FACES, ranges_text
from pipeline.locales import CATALOGUES, LANGUAGES
from pipeline.report.rendering import ENVIRONMENT
from pipeline.report.words import Words, truncate_text
from pipeline.server.games import GameVariant
from pipeline.server.limits import MAX_NAME_LENGTH
from pipeline.server.messages import ROOM_LEVELS

_TEMPLATES = ENVIRONMENT.overlay(
    loader=ChoiceLoader([PackageLoader("pipeline.server"), PackageLoader("pipeline.report")])
)

_SHARED_PHRASES = ("make", "so_far", "cards_left", "card_separator", "space", *ROOM_LEVELS)
"""The phrases of the report that this page's script also uses."""

_ROUND_CHOICES = (1, 3, 5, 10, 20)
_SECONDS_CHOICES = (15, 30, 60, 120, 300)
"""The choices that the page offers. Other clients may request any values within the limits."""

_MAX_RANGES_LENGTH = 60
"""A game's description truncates each range of sizes, cards or targets to this many characters."""


def add_page_route(app: FastAPI, games: Mapping[str, GameVariant]) -> None:
    script = _TEMPLATES.get_template("versus.js.jinja").render(server_asset=_server_asset)
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    headers = {
        # Only that script may run, and no other site may put the page in a frame.
        "Content-Security-Policy": (
            f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
            "connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        ),
        "Referrer-Policy": "same-origin",
        "Vary": "Accept-Language",
    }
    pages = {lang: _render_page(lang, games, script) for lang in LANGUAGES}

    @app.head("/", include_in_schema=False)
    @app.get("/", response_class=HTMLResponse)
    async def versus_page(request: Request, lang: str = "") -> HTMLResponse:
        """The versus game, in the language that is asked for, or else in the browser's."""
        preferences = f"{lang},{request.headers.get('accept-language', '')}"
        return HTMLResponse(pages[_choose_language(preferences)], headers=headers)


def _choose_language(preferences: str) -> str:
    """Return the first supported language in a list. Browsers list theirs in order of preference.

    >>> _choose_language("fr, zh-CN;q=0.9, en;q=0.8"), _choose_language("")
    ('zh', 'en')
    """
    languages = re.findall(r"(?:^|,)\s*([a-z]+)", preferences.lower())
    return next((lang for lang in languages if lang in LANGUAGES), LANGUAGES[0])


def _render_page(lang: str, games: Mapping[str, GameVariant], script: str) -> str:
    say, words = Words(lang, many_targets=False), CATALOGUES[lang].VERSUS
    shared = {key: phrase for key, phrase in say.for_scripts().items() if key in _SHARED_PHRASES}
    shared["comma"] = say("comma")
    game_data = {name: _game_data(game, say) for name, game in games.items()}
    data = {"lang": lang, "words": shared | words, "games": game_data}
    return _TEMPLATES.get_template("versus.html.jinja").render(
        say=say,
        words=words,
        other_languages={other: CATALOGUES[other] for other in LANGUAGES if other != lang},
        games=games,
        levels=[(level, say(level)) for level in ROOM_LEVELS],
        rounds=[(count, count) for count in _ROUND_CHOICES],
        times=[(seconds, _format_duration(seconds, words)) for seconds in _SECONDS_CHOICES],
        max_name_length=MAX_NAME_LENGTH,
        data=data,
        script=Markup(script),
        server_asset=_server_asset,
    )


def _format_duration(seconds: int, words: Mapping[str, str]) -> str:
    unit, count = ("seconds", seconds) if seconds % 60 else ("minutes", seconds // 60)
    return words[unit].format(count=count)


def _game_data(game: GameVariant, say: Words) -> dict[str, object]:
    cards = game.deck.cards
    ranks = list(map(abs, cards))
    texts = map(ranges_text, (game.sizes, cards, game.targets))
    size, deck, targets = (truncate_text(text, _MAX_RANGES_LENGTH) for text in texts)
    description = CATALOGUES[say.lang].VERSUS["game_is"].format(size=size, deck=deck, targets=targets)
    return {
        "rules": asdict(game.rules),
        "faces": FACES if min(ranks) >= 1 and max(ranks) == FACES["K"] else None,
        "hasNegativeCards": cards[0] < 0,
        "about": say.prose([description, say.rules(game.rules)]),
    }


def _server_asset(name: str) -> Markup:
    return Markup(read_resource(__package__, f"assets/{name}"))
