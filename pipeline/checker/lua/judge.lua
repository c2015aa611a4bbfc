-- Judges a reply. A port of expressions.py and judge.py.
local answer_error, is_number, index_of, filter = util.answer_error, lexer.is_number, util.index_of, util.filter
local try_call = util.try_call

local function find_card_error(side, hand, rules)
  local rest, missing = table_state.take(table_state.initial_table(hand, rules), side)
  if missing then
    local key = index_of(hand, missing) and "overused" or "not_a_card"
    return answer_error(key, util.truncate(missing), table.concat(hand, " "))
  end
  if rest.numbers[1] and rules.use_all ~= false then return answer_error("unused", table.concat(rest.numbers, " ")) end
end

local function best_interpretation(tokens, hand, rules)
  local sides = table_state.interpretations(tokens, table_state.initial_table(hand, rules), rules, false)
  for index, each in ipairs(sides) do sides[index] = parser.to_postfix(each) end
  for _, side in ipairs(sides) do
    if not (evaluation.find_operator_error(side, rules) or find_card_error(side, hand, rules)) then return side end
  end
  return sides[1]
end

-- Returns the first side with the right cards, or else the side with the most numbers.
-- A lone number is chosen only if no side does any arithmetic.
local function choose_side(sides, hand, rules)
  local function count_numbers(side) return #filter(side, is_number) end
  local candidates = filter(sides, function(side) return count_numbers(side) > 1 end)
  local longest
  for _, side in ipairs(#candidates > 0 and candidates or sides) do
    if not find_card_error(side, hand, rules) then return side end
    if not longest or count_numbers(side) > count_numbers(longest) then longest = side end
  end
  return longest
end

local function judge_expression(lexemes, hand, target, rules)
  local sides = parser.split_sides(lexemes, rules)
  for index, side in ipairs(sides) do sides[index] = best_interpretation(side, hand, rules) end
  local answer = choose_side(sides, hand, rules)
  local err = evaluation.find_operator_error(answer, rules) or find_card_error(answer, hand, rules)
  if err then return err end
  local value = evaluation.evaluate_under_rules(answer, rules)
  if value ~= target then return answer_error("wrong_value", value, target) end
  for _, side in ipairs(sides) do
    if evaluation.try_evaluate(side) ~= target then return answer_error("wrong_claim", target) end
  end
end

local function judge_steps(list, hand, target, rules)
  local smallest
  for _, numbers in ipairs(steps.apply_steps(list, hand, rules)) do
    if not smallest or #numbers < #smallest then smallest = numbers end
  end
  if rules.use_all ~= false and #smallest > 1 then return answer_error("left_on_table", table.concat(smallest, " ")) end
  if smallest[#smallest] ~= target then return answer_error("wrong_value", smallest[#smallest], target) end
end

local function count_left_numbers(step)
  local left = util.slice(step, 1, lexer.find_token(step, { "=" }))
  return #filter(left, function(lexeme) return is_number(lexeme.token) end)
end

local function find_error(extracted, hand, target, rules)
  local as_expression = answer_error("too_long", MAX_ANSWER)
  for _, answer in ipairs(extracted.candidates) do
    as_expression = try_call(judge_expression, answer, hand, target, rules)
    if not as_expression then return nil end
  end
  local list = lexer.find_token(extracted.step_lexemes or {}, { "=" }) and steps.split_steps(extracted.step_lexemes) or {}
  if #list == 0 then return as_expression end
  local as_steps = try_call(judge_steps, list, hand, target, rules)
  local ends_in_full_answer = as_expression.key ~= "unknown" and count_left_numbers(list[#list]) >= #hand
  local has_steps = #list > 1 and lexer.find_token(list[1], { "=" }) and not ends_in_full_answer
  if not as_steps or has_steps or as_steps.key == "chain" then return as_steps end
  return as_expression
end

-- Returns a card or a target as text. It must be an integer within the limits.
local function validate_number(number)
  if type(number) ~= "number" or number % 1 ~= 0 or math.abs(number) > MAX_VALUE then
    error(tostring(number) .. " is not a card or a target: give a whole number from -" .. MAX_VALUE .. " to " .. MAX_VALUE, 0)
  end
  return string.format("%d", number)
end

local function validate_hand(cards)
  if type(cards) ~= "table" or #cards == 0 or #cards > MAX_SIZE then
    error("the hand must be a list of 1 to " .. MAX_SIZE .. " cards, such as {3, 3, 8, 8}", 0)
  end
  local hand = {}
  for index = 1, #cards do hand[index] = validate_number(cards[index]) end
  table.sort(hand, function(a, b) return tonumber(a) < tonumber(b) end)
  return hand
end

local function validate_language(lang)
  if MESSAGES.ok.templates[lang or "en"] then return lang or "en" end
  error(tostring(lang) .. " is not a language of the checker: choose " .. table.concat(LANGUAGES, " or "), 0)
end

local function make_verdict(result, lang)
  local function format_message(key, details)
    return (MESSAGES[key].templates[lang]:gsub("{([0-9])}", function(index) return details[tonumber(index) + 1] end))
  end
  local reason, message = MESSAGES[result.key].reason, format_message(result.key, result)
  if result.step then message = format_message("in_step", { result.step, message }) end
  return { ok = reason == "ok", reason = reason, message = message }
end

-- `solvable` is a boolean, or a function that returns one. It is used only if the reply says "no solution".
local function check(text, cards, target, rules, lang, solvable)
  local language, hand, target_text = validate_language(lang), validate_hand(cards), validate_number(target or 24)
  return make_verdict(try_call(function()
    local extracted = extraction.extract_answer(extraction.reply_text(text))
    if extracted.claims_no_solution and type(solvable) == "function" then solvable = solvable() end
    if extracted.claims_no_solution and type(solvable) == "boolean" then
      return answer_error(solvable and "has_solution" or "no_solution", target_text)
    end
    return find_error(extracted, hand, target_text, rules or {}) or answer_error("ok", target_text)
  end), language)
end

-- Applies the steps so far. Returns { tables = ... }, with every possible table as a list such as
-- { "3", "8", "8/3" } that ends with the latest result. If a step is illegal, returns its verdict instead.
local function replay_steps(text, cards, rules, lang)
  local language, hand = validate_language(lang), validate_hand(cards)
  local left = try_call(function()
    if extraction.is_longer_than(text, MAX_ANSWER) then return answer_error("too_long", MAX_ANSWER) end
    local lexemes = lexer.tokenize(lexer.normalize(text))
    local list = steps.split_steps(lexemes)
    if #list == 0 and lexer.strip_spaces(lexemes)[1] then return answer_error("empty") end
    return steps.apply_steps(list, hand, rules or {})
  end)
  return left.key and make_verdict(left, language) or { tables = left }
end

return check, replay_steps, exact
