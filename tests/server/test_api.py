"""The routes under /api, on a real server."""

import re

import pytest

from pipeline import Library, Rules, check, solve
from pipeline.server.limits import MAX_BODY_BYTES
from tests.commands import wait_until

CLASSIC_RULES = {"operators": "+-*/", "fractions": True, "negatives": True, "use_all": True}


@pytest.mark.parametrize(
    ("query", "solution", "n_distinct", "source"),
    [
        ({"cards": "8,3,8,3"}, "8/(3-8/3)", 1, "library"),
        ({"cards": "A A A A", "target": 24}, None, 0, "library"),
        ({"cards": "4 6"}, "4*6", 1, "solver"),
        ({"cards": "1 1 1 1", "target": 5}, None, 0, "solver"),
        ({"cards": "1 3", "target": "1/3"}, "1/3", 1, "solver"),
    ],
)
def test_a_hand_is_looked_up_or_solved(server, query, solution, n_distinct, source):
    expected = {"solvable": bool(solution), "solution": solution, "n_distinct": n_distinct, "source": source}
    assert server.get("/api/solve", **query).body == expected | {"rules": CLASSIC_RULES}


def test_negative_cards_are_solved_but_not_counted(server):
    result = server.get("/api/solve", cards="-3 -8 2 1").body
    assert check(result["solution"], [-3, -8, 2, 1]).ok
    assert result["n_distinct"] is None


@pytest.mark.parametrize(
    ("answer", "cards", "reason"),
    [
        ("8 ÷ (3 − 8 ÷ 3)", [3, 3, 8, 8], "ok"),
        ("1+3=4, 2+4=6, 4×6=24", "1 2 3 4", "ok"),
        ("8*3", "3 3 8 8", "wrong_cards"),
        ("no solution", "1 1 1 1", "ok"),
        ("无解", "4 6", "wrong_claim"),
        ("__import__('os')", "4 6", "syntax"),
    ],
)
def test_answers_are_judged(server, answer, cards, reason):
    verdict = server.post("/api/check", answer=answer, cards=cards, target=24).body
    assert (verdict["ok"], verdict["reason"]) == (reason == "ok", reason)


def test_an_answer_that_is_slow_to_judge_goes_to_a_worker(server):
    answer, cards = "1" + "-1" * 25, [-1, -1, 1, 1]
    verdict = server.post("/api/check", answer=answer, cards=cards).body
    assert verdict["message"] == check(answer, cards).message


def test_a_verdict_uses_the_requested_language(server):
    verdict = server.post("/api/check", answer="8*3", cards=[3, 3, 8, 8], lang="zh").body
    assert verdict["message"] == check("8*3", [3, 3, 8, 8], lang="zh").message


def test_hints(server):
    result = server.post("/api/hint", cards=[3, 3, 8, 8], target=24, steps=["8/3 = 8/3"]).body
    assert result == {
        "possible": True,
        "step": "3 - 8/3 = 1/3",
        "left": ["8/3", 3, 8],
        "rules": CLASSIC_RULES,
    }
    assert server.post("/api/hint", cards="3 3 8 8", steps="3+3=6").body["possible"] is False


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        ({}, lambda entry: entry.solvable),
        ({"level": "hard,expert"}, lambda entry: entry.level in ("hard", "expert")),
        ({"unsolvable": "true"}, lambda entry: not entry.solvable),
        ({"needs_fractions": "true", "sizes": "3-4"}, lambda entry: entry.needs_fractions),
        ({"unique": "true", "target": 24}, lambda entry: entry.n_distinct == 1),
    ],
)
def test_dealing_from_the_library(server, classic, filters, passes):
    dealt = [server.get("/api/deal", seed=seed, **filters).body for seed in (1, 2, 3, 1)]
    assert dealt[0] == dealt[3]
    assert len({tuple(puzzle["nums"]) for puzzle in dealt}) > 1
    with Library.open(classic) as library:
        assert all(passes(library.lookup(puzzle["nums"], puzzle["target"])) for puzzle in dealt)


def test_every_route_follows_the_house_rules(house_server):
    rules = Rules(factorials=True, signs=True, faces=10)
    result = house_server.get("/api/solve", cards="2 2").body
    assert (result["n_distinct"], Rules(**result["rules"])) == (None, rules)
    assert check(result["solution"], [2, 2], 24, rules).ok
    assert house_server.post("/api/check", answer="-K+4!", cards="K 4", target=14).body["ok"]
    assert house_server.post("/api/hint", cards=[4]).body["step"] == "4! = 24"
    dealt = house_server.get("/api/deal", cards="-3..3", sizes=3, targets="20-30").body
    assert len(dealt["nums"]) == 3 and max(map(abs, dealt["nums"])) <= 3 and 20 <= dealt["target"] <= 30
    assert solve(dealt["nums"], dealt["target"], rules).solvable
    assert house_server.get("/api/deal", cards="1", sizes=1).error_code == (400, "no_match", "sizes")
    assert house_server.get("/api/deal", sizes=7).error_code == (400, "past_limit", "sizes")


@pytest.mark.parametrize(
    ("path", "code", "field"),
    [
        ("solve", "missing", "cards"),
        ("solve?cards=3,x", "not_a_number", "cards"),
        ("solve?cards=%ff%00", "not_a_number", "cards"),
        ("solve?cards=4,6&target=1/0", "not_a_number", "target"),
        ("solve?cards=4,6&target=" + "9" * 5000, "past_limit", "target"),
        ("solve?cards=" + "1," * 101, "past_limit", "cards"),
        ("solve?target=997&cards=" + "1," * 13, "past_limit", "cards"),  # it cannot be decided
        ("solve?cards=4,6&fractions=false", "invalid", "fractions"),
        ("deal?level=silly", "invalid", "level"),
        ("deal?sizes=5", "no_match", "sizes"),
        ("deal?targets=9-1", "invalid", "targets"),
        ("deal?unique=perhaps", "invalid", "unique"),
        ("deal?unsolvable=true&level=easy", "conflict", "solvable"),
        ("deal?cards=1-9", "conflict", "cards"),
        ("deal?colour=red", "invalid", "colour"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_query_names_its_field(server, path, code, field):
    assert server.ask("GET", f"/api/{path}").error_code == (400, code, field)


@pytest.mark.parametrize(
    ("route", "body", "code", "field"),
    [
        ("check", '{"cards": [4, 6]}', "missing", "answer"),
        ("check", '{"answer": 24, "cards": [4, 6]}', "invalid", "answer"),
        ("check", '{"answer": "", "cards": [[4], true]}', "invalid", "cards"),
        ("check", '{"answer": "", "cards": [NaN]}', "not_a_number", "cards"),
        ("check", '{"answer": "", "cards": "4", "target": {}}', "invalid", "target"),
        ("check", '{"answer": "", "cards": "4", "lang": "\\ud800"}', "invalid", "lang"),
        ("check", "[]", "invalid", "body"),
        ("check", "{", "invalid", "body"),
        ("check", "", "invalid", "body"),
        ("check", b"\xff\xfe\xfd", "invalid", "body"),
        ("check", "[" * 20_000, "invalid", "body"),
        ("hint", '{"cards": "3 3 8 8", "steps": "3+9=12"}', "against_rules", "steps"),
        ("hint", '{"cards": "3 3 8 8", "steps": "\\ud800=1"}', "against_rules", "steps"),
        ("hint", '{"cards": "3 3 8 8", "steps": [1]}', "invalid", "steps"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_body_names_its_field(server, route, body, code, field):
    assert server.ask("POST", f"/api/{route}", body).error_code == (400, code, field)


def test_other_errors_have_the_same_form(server):
    too_long = b" " * (MAX_BODY_BYTES + 1)
    assert server.ask("POST", "/api/check", too_long).error_code == (413, "past_limit", "body")
    chunked = iter([too_long])
    assert server.ask("POST", "/api/check", chunked).error_code == (413, "past_limit", "body")
    assert server.get("/api/nothing").error_code == (404, "not_found", "path")
    assert server.get("/api/check").error_code == (405, "invalid", "method")


def test_the_health_check_and_the_openapi_schema(server):
    assert server.get("/healthz").body == {"status": "ok"}
    paths = server.get("/openapi.json").body["paths"]
    assert set(paths) == {"/", "/healthz", "/api/solve", "/api/check", "/api/hint", "/api/deal"}
    assert [each["name"] for each in paths["/api/solve"]["get"]["parameters"]] == ["cards", "target"]


def test_a_page_of_any_site_may_call_the_api(server):
    preflight = {"Origin": "https://app.example", "Access-Control-Request-Method": "POST"}
    reply = server.ask(
        "OPTIONS", "/api/hint", headers=preflight | {"Access-Control-Request-Headers": "content-type"}
    )
    assert (reply.status, reply.headers["access-control-allow-origin"]) == (200, "*")


def test_each_request_is_logged_on_one_line_with_its_source_and_time(server):
    server.ask("GET", "/api/solve?cards=2%0A2%0A7%0A7")
    line = r"^[\d-]+ [\d:]+ 127\.0\.0\.1 GET /api/solve\?cards=2%0A2%0A7%0A7 200 library \d+\.\d ms$"
    assert len(wait_until(lambda: re.findall(line, server.log.read_text(), re.M))) == 1


def test_head_requests_and_private_network_preflights_are_allowed(server):
    assert [server.ask("HEAD", path).status for path in ("/", "/healthz")] == [200, 200]
    preflight = {"Origin": "https://friend.example", "Access-Control-Request-Method": "GET"}
    reply = server.ask(
        "OPTIONS", "/api/solve", headers=preflight | {"Access-Control-Request-Private-Network": "true"}
    )
    assert (reply.status, reply.headers["access-control-allow-private-network"]) == (200, "true")
