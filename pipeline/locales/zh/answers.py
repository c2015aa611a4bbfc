"""The Chinese text of the responses to a player's answer or steps."""

CHECKER = {
    "ok": "正确：结果是 {0}。",
    "too_long": "内容太长：请不要超过 {0} 个字符。",
    "empty": "没有算式：请用牌和运算符写一个算式。",
    "unknown": "算式里不能有“{0}”：请只写数字、运算符和括号。",
    "no_number": "“{0}”前面缺少数字：请补上。",
    "no_operator": "“{0}”前面缺少运算符：请补上。",
    "unfinished": "算式没有写完：请以数字或右括号结尾。",
    "brackets": "括号不配对：每个左括号都要有一个同类的右括号。",
    "bad_fraction": r"分数不完整：请写成 \frac{a}{b}。",
    "operator": "不能使用“{0}”：只能用 {1}",
    "sign": "“{0}”不能用作正负号：请把它放在两个数之间。",
    "not_a_card": "{0} 不是手里的牌：请用 {1}。",
    "overused": "{0} 用的次数太多：手里的牌是 {1}。",
    "unused": "每张牌都要用上：还没有用到 {0}。",
    "division_by_zero": "有一步除以了零：请换一个除数。",
    "fraction": "有一步得到 {0}：每一步都必须是整数。",
    "negative": "有一步得到 {0}：每一步都不能小于零。",
    "wrong_value": "结果是 {0}：应该得到 {1}。",
    "wrong_claim": "算式的结果是 {0}，但等号另一边不是：请改正或删掉那一边。",
    "no_power": "不能算 {0} 的 {1} 次方：乘方的结果必须是整数或分数，且分子、分母都不超过一百万。"
    "0 的指数必须大于 0，负数的指数必须是整数。",
    "no_factorial": "不能算 {0} 的阶乘：只有 0 到 9 的整数才能算阶乘。",
    "no_root": "不能给 {0} 开平方：结果必须是整数或分数。",
    "unmarked": r"没有标出答案：请把它写在 <answer> 和 </answer> 之间，或写在 \boxed{} 里。",
    "in_step": "第 {0} 步有误。{1}",
    "lone_number": "单独一个数不算一步：请把它和别的数一起运算。",
    "no_result": "这一步没有结果：请补上“= {0}”。",
    "not_on_table": "桌上没有 {0}：请用 {1}。",
    "too_few_on_table": "{0} 用的次数太多：桌上的数是 {1}。",
    "left_on_table": "桌上还剩 {0}：请接着算，直到只剩一个数。",
    "wrong_result": "这一步的结果是 {0}：请把它写在等号后面。",
    "chain": "等号两边不相等：这一步写到 {0} 为止，下一步请另起一个算式。",
    "no_solution": "正确：这些牌算不出 {0}。",
    "has_solution": "这手牌有解：可以算出 {0}。",
}

HINTS = {
    "next": "桌上还有 {left}。下一步：{step}",
    "done": "已经算出 {target}，答案完整。",
    "dead_end": "{left} 算不出 {target}：请退回一步。",
    "unsolvable": "{left} 算不出 {target}。",
}

PLAY = {
    "make": "算出 {target}",
    "nothing_to_deal": "本页这个张数的牌组里没有可玩的题，无法发牌。",
    "so_far": "到这里都算对了，请用 {left} 继续。",
    "cards_left": "已经算出 {target}，但每张牌都要用上。请用 {left} 继续。",
    "searching": "正在求解……",
    "next_step": "下一步可以算：",
    "use_step": "填入",
    "dead_end": "剩下的 {left} 算不出 {target}：请退回一步。",
    "already_made": "前面的步骤已经算出目标数：请删掉后面多余的内容。",
    "too_many_to_hint": "剩下的数太多，本页无法搜索。有一种解法的第一步是 {step}。",
    "no_hint_by_rules": "本页无法按这些附加规则搜索。有一种解法的第一步是 {step}。",
}
