"""The page's phrases, in English and Chinese.

A row is a hand if the job has one target, and a puzzle if it has several. `{kind}` stands for that noun, and
`{unit}` for its form after a number.
"""

PAIRS = {
    "hand_kind": ("hands", "牌组"),
    "hand_unit": ("hands", "组牌"),
    "puzzle_kind": ("puzzles", "题目"),
    "puzzle_unit": ("puzzles", "道题"),
    "space": (" ", ""),
    "comma": (", ", "、"),
    "and_others": ("{names} and {count} more", "{names} 等 {total} 个"),
    "card": ("1 card", "1 张牌"),
    "cards": ("{count} cards", "{count} 张牌"),
    # The head of the page
    "census": ("An exact census", "精确普查"),
    "headline": ("Making {targets} from {cards}", "用 {cards}算 {targets}"),
    "headline_many": ("Making {count} targets from {cards}", "用 {cards}算 {count} 个目标数"),
    "lead": (
        "Of {rows} {unit}, exactly {solvable} can be solved.",
        "全部 {rows} {unit}中，恰有 {solvable} {unit}有解。",
    ),
    "lead_all": ("Everything can be solved: {rows} out of {rows}.", "全部 {rows} {unit}都有解。"),
    "lead_none": ("Nothing can be solved: 0 out of {rows}.", "全部 {rows} {unit}都无解。"),
    "tile_by_hand": ("Solvable, by hand", "有解比例（按牌组）"),
    "tile_by_deal": ("Solvable, by deal", "有解比例（按发牌）"),
    "findings": ("What the census shows", "普查结果"),
    "nav_findings": ("Findings", "普查结果"),
    "nav_rules": ("Rules", "规则"),
    # Charts
    "share_solvable": ("Share solvable", "有解比例"),
    "mean_solutions": ("Mean distinct solutions", "平均解数"),
    "is_solvable": ("{value} solvable", "有解率 {value}"),
    "on_average": ("{value} solutions on average", "平均 {value} 个解"),
    "ask_solvable": ("How much is solvable?", "有多少能算出来？"),
    "counted": ("Counted", "统计方式"),
    "deals_help": (
        "{by_hand} of the {kind} are solvable. By deal it rises to {by_deal}: common hands do better.",
        "{by_hand} 的{kind}有解。按发牌统计则升到 {by_deal}，可见常见的牌组更容易有解。",
    ),
    "deals_hurt": (
        "{by_hand} of the {kind} are solvable. By deal it falls to {by_deal}: rare hands do better.",
        "{by_hand} 的{kind}有解。按发牌统计则降到 {by_deal}，可见少见的牌组反而更容易有解。",
    ),
    "deals_same": (
        "{by_hand} of the {kind} are solvable, by hand and by deal alike.",
        "无论按牌组还是按发牌统计，都有 {by_hand} 的{kind}有解。",
    ),
    "ask_sizes": ("Do more cards help?", "牌越多越容易吗？"),
    "cards_in_hand": ("Cards in the hand", "每组牌的张数"),
    "sizes_change": (
        "With {few}, {first} of the {kind} are solvable. With {many}, {last} are.",
        "{few}时，{first} 的{kind}有解；{many}时为 {last}。",
    ),
    "sizes_sure": ("From {cards} on, all in this census are.", "在本次普查中，从 {cards}起全部有解。"),
    "choose_size": ("Look closer at hands of this many cards", "选择张数，查看详情"),
    "with_cards": ("With {cards}", "{cards}的情况"),
    "ask_targets": ("Which targets are easiest?", "哪些目标数最好算？"),
    "easiest_target": ("Easiest to make: {targets}, with {value}.", "最好算的是 {targets}（{value}）。"),
    "hardest_target": ("Hardest: {targets}, with {value}.", "最难算的是 {targets}（{value}）。"),
    "easiest": ("Easiest", "最容易"),
    "hardest": ("Hardest", "最难"),
    "targets_pooled": ("Each dot pools {step} neighbouring targets.", "每个点合并了相邻的 {step} 个目标数。"),
    "ask_24": ("Is 24 special?", "24 特别吗？"),
    "24_best": ("Yes: no target is easier.", "特别：没有比它更好算的目标数。"),
    "24_peak": ("It beats its neighbours, but is not the easiest.", "它比邻近的数都好算，但不是最好算的。"),
    "24_plain": ("Not here.", "在这里并不特别。"),
    "24_rank": (
        "It ranks {rank} of {targets}, with {value}.",
        "在 {targets} 个目标数中排第 {rank} 位，{value}。",
    ),
    "24_near": ("The other targets in {near} average {value}.", "{near} 中的其他目标数平均为 {value}。"),
    "24_last": ("No larger target is as easy.", "比它大的目标数都更难算。"),
    "ask_counts": ("How many solutions are there?", "通常有几种解法？"),
    "share_of_rows": ("Share of {kind}", "{kind}占比"),
    "counts": (
        "Among solvable {kind}, the count of solutions has a median of {median} and goes up to {most}.",
        "在有解的{kind}中，不同解个数的中位数是 {median}，最多可达 {most} 个。",
    ),
    "counts_one": ("Just one solution: {share} of them.", "只有一个解的占 {share}。"),
    "counts_none": ("The red column is the unsolvable {kind}.", "红色柱是无解的{kind}。"),
    "counts_tail": ("The grey column gathers the long tail, {span}.", "灰色柱合并了长尾部分（{span}）。"),
    "counts_without_none": ("The {count} unsolvable {unit} are not drawn.", "无解的 {count} {unit}未画出。"),
    "ask_cards": ("Which cards help, and which hurt?", "哪张牌帮忙，哪张牌添乱？"),
    "card_held": ("A card that the hand holds", "手中有这张牌"),
    "best_card": ("Best to hold: {names}, with {value}.", "最有用的牌是 {names}，拿到时{value}。"),
    "worst_card": ("Worst: {names}, with {value}.", "最不利的是 {names}，拿到时{value}。"),
    "cards_note": (
        "Each column is of the hands with at least one such card. "
        "Red is below the figure for all hands ({value}).",
        "每根柱统计至少含一张该牌的牌组。红色表示低于总体水平（{value}）。",
    ),
    "cards_banded": ("Cards are pooled in bands of {width}.", "牌的种类较多，每 {width} 种合为一档。"),
    "ask_pairs": ("Which pairs go well together?", "哪两张牌最合拍？"),
    "one_card": ("One card", "一张牌"),
    "other_card": ("Another card", "另一张牌"),
    "best_pair": ("Best together: {names}, with {value}.", "最佳搭配是 {names}，拿到时{value}。"),
    "worst_pair": ("Worst: {names}, with {value}.", "最差的是 {names}，拿到时{value}。"),
    "pairs_note": (
        "Each cell is of the hands that hold both cards, and the diagonal is two of a kind. "
        "Green is above the figure for all hands ({value}), and red is below.",
        "每格统计同时含这两张牌的牌组，对角线是对子。绿色高于总体水平（{value}），红色低于总体水平。",
    ),
    "pairs_blank": ("A blank cell cannot be dealt.", "发不出的搭配留空。"),
    # Lists
    "notable": ("Hands worth a look", "值得一看的牌组"),
    "notable_of": ("Hands of {cards} worth a look", "值得一看的牌组（{cards}）"),
    "more": ("{count} more", "另有 {count} 题"),
    "list_some": (
        "{count} in all. These are an even sample of {shown}.",
        "共 {count} 题，这里均匀抽取 {shown} 题。",
    ),
    "most_note": ("By the count of distinct solutions.", "按不同解的个数排序。"),
    "hardest_by_model": (
        "By the difficulty score. For four cards and 24, it is about the seconds that a player takes.",
        "按难度分排序。四张牌算 24 时，分数约等于玩家所需的秒数。",
    ),
    "hardest_unrated": (
        "This run has no difficulty scores. The order: {order}.",
        "本次普查未评难度，依次按以下条件排序：{order}。",
    ),
    "then": (", then ", "；"),
    "by_fractions": ("needs fractions", "必须用分数"),
    "by_fewest": ("fewest solutions", "解最少"),
    "by_longest": ("longest solution", "算式最长"),
    # Playing and exploring
    "play": ("Play", "玩一局"),
    "level": ("Level", "难度"),
    "deal": ("Deal", "发牌"),
    "your_answer": ("Your answer", "你的算式"),
    "check": ("Check", "检查"),
    "reveal": ("Show a solution", "看答案"),
    "erase": ("Erase", "退格"),
    "explore": ("Look up a hand", "查一组牌"),
    "your_cards": ("Cards", "牌（用空格隔开）"),
    "look_up": ("Look up", "查询"),
    "another": ("Random hand", "随机一组"),
    "no_script": ("Playing and looking up need JavaScript.", "游戏和查询需要启用 JavaScript。"),
    "no_sample": ("Every hand of the census is on this page.", "本页收录了这次普查的全部牌组。"),
    "sample": (
        "This census is too large to embed, so play and look-up use a sample.",
        "数据量太大，游戏和查询只使用样本。",
    ),
    "sample_hands": (
        "It has {shown} of the {count} hands, evenly spread.",
        "样本从 {count} 组牌中均匀抽取了 {shown} 组。",
    ),
    "sample_targets": ("It has {shown} of the {count} targets.", "{count} 个目标数中收录了 {shown} 个。"),
    "sample_charts": ("The charts and totals count everything.", "图表和总数仍按全部数据统计。"),
    "levels_by_model": (
        "Levels come from a model of people's solving times, calibrated for four cards and 24.",
        "难度由真人解题用时拟合的模型给出，仅针对四张牌算 24 校准过。",
    ),
    "levels_by_count": (
        "This run has no difficulty scores, so levels go by the count of solutions, "
        "cut near its quartiles ({spans}).",
        "本次普查未评难度，这里按解的个数的四分位数大致分级（{spans}）。",
    ),
    "level_span": ("{level}: {span}", "{level} {span} 个"),
    "levels_by_operators": (
        "This run has no scores or counts, so levels go by the stored solution: "
        "easy has only + and −, medium has ×, hard has ÷, and expert needs fractions.",
        "本次普查未评难度，也未统计解数，这里按所存的解法分级：只用加减为简单，用到乘法为中等，"
        "用到除法为困难，必须用分数为专家。",
    ),
    "levels_by_fractions": (
        "This run has no scores, counts or solutions. Expert needs fractions, and all else counts as medium.",
        "本次普查没有难度、解数和解法。必须用分数的算作专家，其余都算中等。",
    ),
    # Rules
    "the_rules": ("The rules", "规则"),
    "game": (
        "Combine the cards with arithmetic and brackets to make the target exactly. The order of the cards "
        "does not matter. There is no minus sign on a lone number, no joining of digits and no division by "
        "zero. A is 1, J is 11, Q is 12 and K is 13.",
        "用运算符和括号把牌连成算式，结果要恰好等于目标数。牌的顺序不限；不能给单个数加负号，不能把数字拼成"
        "多位数，也不能除以零。A 算 1，J、Q、K 分别算 11、12、13。",
    ),
    "deck_unlimited": ("{cards}, with any number of each", "{cards}（每种不限张数）"),
    "deck_copies": ("{cards} (×{count})", "{cards}（{count} 张）"),
    "puzzle_is": ("A puzzle is a hand together with a target.", "一组牌配上一个目标数，就是一道题。"),
    "distinct": ("What “distinct” means", "什么算“不同的解”"),
    "distinct_same": (
        "Two answers are the same solution if they differ only in the order or grouping of a sum or a "
        "product, or in how spare cards are spent by making 0 or 1. What remains is the core, and the census "
        "counts cores.",
        "两个算式如果只是加减或乘除的顺序、括号不同，或者只是把多余的牌凑成 0 或 1 的方式不同，就算同一个解。"
        "去掉这些差别后剩下的部分叫“核心”，普查数的就是核心。",
    ),
    "example_same": ("One solution: both have the core 4 × 6.", "同一个解：核心都是 4 × 6。"),
    "example_different": ("Two solutions: no other algebra is applied.", "两个不同的解：不做其他代数变形。"),
    "footer": ("Made by census24 from the run", "由 census24 生成，数据来自"),
}

FOR_SCRIPTS = {
    "any": ("Any", "不限"),
    "easy": ("Easy", "简单"),
    "medium": ("Medium", "中等"),
    "hard": ("Hard", "困难"),
    "expert": ("Expert", "专家"),
    "way": ("1 solution", "1 个解"),
    "ways": ("{count} solutions", "{count} 个解"),
    "is_solvable_hand": ("Solvable", "有解"),
    "make": ("Make {target}", "算出 {target}"),
    "nothing_to_deal": (
        "This page has no solvable hand of this size, so there is none to deal.",
        "本页这个张数的牌组都无解，无法发牌。",
    ),
    "not_stored": ("This run stores no solutions.", "本次普查没有保存解法。"),
    "some_stored": (
        "This page has {shown} of the {count} solutions.",
        "共 {count} 个解，本页收录 {shown} 个。",
    ),
    "absent": ("Not on this page", "本页未收录"),
    "absent_note": (
        "That says nothing about whether it can be solved. The command “solve” answers any hand.",
        "未收录不代表没有解。任意一组牌都可以用 solve 命令求解。",
    ),
    "bad_cards": (
        "Type whole numbers, or A, J, Q and K, with spaces between, such as {hand}.",
        "请输入整数或 A、J、Q、K，用空格隔开，例如 {hand}。",
    ),
    "bad_target": ("Type a whole number as the target, such as {target}.", "目标数应为整数，例如 {target}。"),
    "reach": (
        "This hand makes {made} of the {count} targets on this page.",
        "本页的 {count} 个目标数中，这组牌能算出 {made} 个。",
    ),
    "makes": ("It makes {targets}", "能算出：{targets}"),
    "misses": ("It misses {targets}", "算不出：{targets}"),
}
