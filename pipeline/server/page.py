"""The versus page, at /. It is one file for each language, with the board of the report's page in it."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import asdict

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup

from pipeline.bundling import text_of_file
from pipeline.game.cards import FACES, ranges_text
from pipeline.locales import CATALOGUES, LANGUAGES
from pipeline.report.rendering import ENVIRONMENT
from pipeline.report.words import Words, shortened
from pipeline.server.bounds import MAX_NAME_LENGTH
from pipeline.server.games import OfferedGame
from pipeline.server.messages import ROOM_LEVELS

_TEMPLATES = ENVIRONMENT.overlay(
    loader=ChoiceLoader([PackageLoader("pipeline.server"), PackageLoader("pipeline.report")])
)

_ROUNDS = (1, 3, 5, 10, 20)
_SECONDS = (15, 30, 60, 120, 300)
"""The choices on the page. An app may ask for any others within the limits."""

_LONGEST_RANGES = 60
"""Characters. A game's description cuts its cards and its targets short after this many."""


def add_page(app: FastAPI, games: Mapping[str, OfferedGame]) -> None:
    script = _TEMPLATES.get_template("versus.js.jinja").render(own_asset=_own_asset)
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
    pages = {lang: _page(lang, games, script) for lang in LANGUAGES}

    @app.head("/", include_in_schema=False)
    @app.get("/", response_class=HTMLResponse)
    async def versus_page(request: Request, lang: str = "") -> HTMLResponse:
        """The versus game, in the language that is asked for, or else in the browser's."""
        wishes = f"{lang},{request.headers.get('accept-language', '')}"
        return HTMLResponse(pages[_language_among(wishes)], headers=headers)


def _language_among(wishes: str) -> str:
    """The first that there is a catalogue for. Browsers list their languages best first.

    >>> _language_among("fr, zh-CN;q=0.9, en;q=0.8"), _language_among("")
    ('zh', 'en')
    """
    wished = re.findall(r"(?:^|,)\s*([a-z]+)", wishes.lower())
    return next((lang for lang in wished if lang in LANGUAGES), LANGUAGES[0])


def _page(lang: str, games: Mapping[str, OfferedGame], script: str) -> str:
    say, words = Words(lang, many_targets=False), CATALOGUES[lang].VERSUS
    shared = {key: say.for_scripts()[key] for key in ("make", "so_far", *ROOM_LEVELS)} | {
        "comma": say("comma")
    }
    data = {
        "lang": lang,
        "words": shared | words,
        "games": {name: _game_data(game, say) for name, game in games.items()},
    }
    return _TEMPLATES.get_template("versus.html.jinja").render(
        say=say,
        words=words,
        other_languages={other: CATALOGUES[other] for other in LANGUAGES if other != lang},
        games=games,
        levels=[(level, say(level)) for level in ROOM_LEVELS],
        rounds=[(count, count) for count in _ROUNDS],
        times=[(seconds, _duration(seconds, words)) for seconds in _SECONDS],
        longest_name=MAX_NAME_LENGTH,
        data=data,
        script=Markup(script),
        own_asset=_own_asset,
    )


def _duration(seconds: int, words: Mapping[str, str]) -> str:
    return (
        words["seconds"].format(count=seconds)
        if seconds % 60
        else words["minutes"].format(count=seconds // 60)
    )


def _game_data(game: OfferedGame, say: Words) -> dict[str, object]:
    cards = game.deck.cards
    ranks = list(map(abs, cards))
    size, deck, targets = (
        shortened(ranges_text(numbers), _LONGEST_RANGES) for numbers in (game.sizes, cards, game.targets)
    )
    about = CATALOGUES[say.lang].VERSUS["game_is"].format(size=size, deck=deck, targets=targets)
    return {
        "rules": asdict(game.rules),
        "faces": FACES if min(ranks) >= 1 and max(ranks) == FACES["K"] else None,
        "hasNegativeCards": cards[0] < 0,
        "about": say.prose([about, say.rules(game.rules)]),
    }


def _own_asset(name: str) -> Markup:
    return Markup(text_of_file(__package__, f"assets/{name}"))
