"""The summary's words, in each language."""

from pipeline.game.rules import Rules

_PAIRS = {
    "job": (
        "Cards {cards}; sizes {sizes}; targets {targets}.",
        "牌：{cards}；张数：{sizes}；目标数：{targets}。",
    ),
    "rules": ("Rules: {rules}.", "规则：{rules}。"),
    "separator": ("; ", "；"),
    "operators": ("operators {operators}", "运算符 {operators}"),
    "fractions": ("fractions allowed", "允许出现分数"),
    "no_fractions": ("whole-number steps only", "每一步都必须是整数"),
    "negatives": ("negative steps allowed", "允许出现负数"),
    "no_negatives": ("no negative steps", "不允许出现负数"),
    "use_all": ("every card is used", "每张牌都要用上"),
    "no_use_all": ("any part of the hand may be used", "可以只用一部分牌"),
    "totals": ("Of {rows} rows, {solvable} are solvable.", "共 {rows} 题，其中 {solvable} 题有解。"),
    "total_distinct": (" They have {n_distinct} distinct solutions in all.", "不同的解共 {n_distinct} 个。"),
    "solvability": ("Solvability", "有解比例"),
    "deals_note": (
        "By hand, each hand counts once. By deal, it counts as often as it can be dealt.",
        "按牌组统计时，每种牌组只算一次；按发牌统计时，按它被发到的次数计算。",
    ),
    "size": ("Hands of {size}", "{size} 张牌"),
    "n_cards": ("Cards", "张数"),
    "target": ("Target", "目标数"),
    "hand": ("Hand", "牌组"),
    "hands": ("Hands", "牌组数"),
    "rows": ("Rows", "题数"),
    "share": ("Share", "占比"),
    "solvable": ("Solvable", "有解"),
    "unsolvable": ("Unsolvable", "无解"),
    "by_hand": ("By hand", "按牌组"),
    "by_deal": ("By deal", "按发牌"),
    "needs_fractions": ("Fractions only", "必须用分数"),
    "one_solution": ("One solution", "唯一解"),
    "n_distinct": ("Distinct solutions", "不同解的个数"),
    "n_paths": ("Paths", "计算路径数"),
    "solution": ("A solution", "一种解法"),
    "distribution": ("Distribution of distinct solutions", "解的个数分布"),
    "most_solutions": ("Most solutions", "解最多的牌组"),
    "count": ("{count} in all.", "共 {count} 题。"),
    "capped": ("{count} in all, of which {shown} are shown.", "共 {count} 题，下面列出 {shown} 题。"),
}

PHRASES = {lang: {key: pair[i] for key, pair in _PAIRS.items()} for i, lang in enumerate(("en", "zh"))}


def rules_text(rules: Rules, lang: str) -> str:
    say = PHRASES[lang]
    switches = [
        say[name if getattr(rules, name) else f"no_{name}"] for name in ("fractions", "negatives", "use_all")
    ]
    operators = say["operators"].format(
        operators=" ".join(rules.operators.translate(str.maketrans("-*/", "−×÷")))
    )
    return say["rules"].format(rules=say["separator"].join([operators, *switches]))
