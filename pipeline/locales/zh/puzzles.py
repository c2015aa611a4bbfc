"""The Chinese text of the rules, prompts and worksheets."""

RULES = {
    "rules": "规则：{rules}。",
    "separator": "；",
    "operators": "运算符 {operators}",
    "fractions": "允许出现分数",
    "no_fractions": "每一步都必须是整数",
    "negatives": "允许出现负数",
    "no_negatives": "不允许出现负数",
    "use_all": "每张牌都要用上",
    "no_use_all": "可以只用一部分牌",
    "signs": "可以单独使用负号",
    "powers": "可以乘方",
    "factorials": "可以用阶乘",
    "roots": "可以开平方",
    "joins": "一位数的牌可以拼成多位数",
    "faces": "J、Q、K 都算 {worth}",
}

DEALING = {
    # The rules as instructions, for a prompt and for a worksheet
    "use_all": "每个数都要用，而且只用一次，顺序不限。",
    "no_use_all": "每个数最多用一次，顺序不限，可以不全用上。",
    "operators": "可以用 {operators} 和括号。",
    "fractions": "中间结果可以是分数。",
    "no_fractions": "每一步的得数都必须是整数。",
    "negatives": "中间结果可以小于 0。",
    "no_negatives": "每一步的得数都不能小于 0。",
    "signs": "可以单独使用负号，如 {minus}(2{minus}5) = 3。",
    "powers": "可以用乘方，如 2^3 = 8，得数不超过一百万。",
    "factorials": "可以用 0 到 9 的阶乘，如 3! = 6。",
    "roots": "能开得尽的数可以开平方，如 √9 = 3。",
    "joins": "题目给的一位数可以拼在一起，如 1 和 2 拼成 12。",
    # A prompt
    "prompt": "请用 {cards} 算出 {target}。{rules}{form}",
    "form": "请把最终答案写成一个算式，放在 <answer> 和 </answer> 之间。如果算不出来，就在那里写“无解”。",
    "comma": "、",
    "space": "",
    # A worksheet
    "title": "巧算目标数",
    "title_of_one": "巧算 {target} 点",
    "name": "姓名",
    "sheet": "编号 {seed}",
    "date": "日期",
    "task": "用卡片上的数，算出圆圈里的数。",
    "may_be_unsolvable": "如果算不出来，就写“无解”。",
    "key": "参考答案",
    "key_note": "很多题的答案不止一种。",
    "no_solution": "无解",
}
