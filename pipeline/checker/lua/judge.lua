-- Gives the verdict on a reply. This follows expressions.py and judge.py.
local fault, is_number, position, filtered = atoms.fault, atoms.is_number, atoms.position, atoms.filtered
local attempt = atoms.attempt

local function card_fault(side, hand, rules)
  local rest, missing = tables.without(tables.of(hand, rules), side)
  if missing then
    return fault(position(hand, missing) and "overused" or "not_a_card", atoms.clipped(missing), table.concat(hand, " "))
  end
  if rest.numbers[1] and rules.use_all ~= false then return fault("unused", table.concat(rest.numbers, " ")) end
end

local function best_reading(tokens, hand, rules)
  local sides = tables.readings(tokens, tables.of(hand, rules), false)
  for place, each in ipairs(sides) do sides[place] = reading.postfix(each) end
  for _, side in ipairs(sides) do
    if not (valuing.operator_fault(side, rules) or card_fault(side, hand, rules)) then return side end
  end
  return sides[1]
end

-- The first side that has the right cards, or else the one with most numbers.
-- A lone number is the answer only if no side does any arithmetic.
local function answer_among(sides, hand, rules)
  local function size(side) return #filtered(side, is_number) end
  local candidates = filtered(sides, function(side) return size(side) > 1 end)
  local longest
  for _, side in ipairs(#candidates > 0 and candidates or sides) do
    if not card_fault(side, hand, rules) then return side end
    if not longest or size(side) > size(longest) then longest = side end
  end
  return longest
end

local function judge_expression(written, hand, target, rules)
  local sides = reading.sides_of(written, rules)
  for place, side in ipairs(sides) do sides[place] = best_reading(side, hand, rules) end
  local answer = answer_among(sides, hand, rules)
  local wrong = valuing.operator_fault(answer, rules) or card_fault(answer, hand, rules)
  if wrong then return wrong end
  local value = valuing.legal_value(answer, rules)
  if value ~= target then return fault("wrong_value", value, target) end
  for _, side in ipairs(sides) do
    if valuing.worth(side) ~= target then return fault("wrong_claim", target) end
  end
end

local function judge_steps(list, hand, target, rules)
  local least
  for _, numbers in ipairs(steps.tables_after(list, hand, rules)) do
    if not least or #numbers < #least then least = numbers end
  end
  if rules.use_all ~= false and #least > 1 then return fault("left_on_table", table.concat(least, " ")) end
  if least[#least] ~= target then return fault("wrong_value", least[#least], target) end
end

local function numbers_on_left(step)
  local left = atoms.slice(step, 1, atoms.find(step, { "=" }))
  return #filtered(left, function(atom) return is_number(atom.token) end)
end

local function first_fault(found, hand, target, rules)
  local as_one = fault("too_long", MAX_ANSWER)
  for _, answer in ipairs(found.readings) do
    as_one = attempt(judge_expression, answer, hand, target, rules)
    if not as_one then return nil end
  end
  local list = atoms.find(found.working or {}, { "=" }) and steps.steps_in(found.working) or {}
  if #list == 0 then return as_one end
  local in_steps = attempt(judge_steps, list, hand, target, rules)
  local ends_in_an_attempt = as_one.finding ~= "unknown" and numbers_on_left(list[#list]) >= #hand
  local has_steps = #list > 1 and atoms.find(list[1], { "=" }) and not ends_in_an_attempt
  if not in_steps or has_steps or in_steps.finding == "chain" then return in_steps end
  return as_one
end

local function whole_text(number)
  if type(number) ~= "number" or number % 1 ~= 0 or math.abs(number) > MAX_VALUE then
    error(tostring(number) .. " is not a card or a target: give a whole number from -" .. MAX_VALUE .. " to " .. MAX_VALUE, 0)
  end
  return string.format("%d", number)
end

local function hand_of(cards)
  if type(cards) ~= "table" or #cards == 0 or #cards > MAX_SIZE then
    error("the hand must be a list of 1 to " .. MAX_SIZE .. " cards, such as {3, 3, 8, 8}", 0)
  end
  local hand = {}
  for place = 1, #cards do hand[place] = whole_text(cards[place]) end
  table.sort(hand, function(a, b) return tonumber(a) < tonumber(b) end)
  return hand
end

local function language_of(lang)
  if FINDINGS.ok.messages[lang or "en"] then return lang or "en" end
  error(tostring(lang) .. " is not a language of the checker: choose " .. table.concat(LANGUAGES, " or "), 0)
end

local function verdict_on(said, lang)
  local function worded(name, details)
    return (FINDINGS[name].messages[lang]:gsub("{([0-9])}", function(place) return details[tonumber(place) + 1] end))
  end
  local reason, message = FINDINGS[said.finding].reason, worded(said.finding, said)
  return { ok = reason == "ok", reason = reason, message = said.step and worded("in_step", { said.step, message }) or message }
end

-- `solvable` is true, false, or a function that gives one of those. It matters only for "no solution".
local function check(text, cards, target, rules, lang, solvable)
  local language, hand, goal = language_of(lang), hand_of(cards), whole_text(target or 24)
  return verdict_on(attempt(function()
    local found = finding.find_answer(finding.text_of(text))
    if found.gives_up and type(solvable) == "function" then solvable = solvable() end
    if found.gives_up and type(solvable) == "boolean" then
      return fault(solvable and "has_solution" or "no_solution", goal)
    end
    return first_fault(found, hand, goal, rules or {}) or fault("ok", goal)
  end), language)
end

-- What the steps so far can leave: { tables = ... }, each a list such as { "3", "8", "8/3" } that ends in the
-- latest result. If a step is not legal, the verdict on it.
local function tables_left_by(text, cards, rules, lang)
  local language, hand = language_of(lang), hand_of(cards)
  local left = attempt(function()
    if finding.longer_than(text, MAX_ANSWER) then return fault("too_long", MAX_ANSWER) end
    local working = atoms.of(atoms.folded(text))
    local list = steps.steps_in(working)
    if #list == 0 and atoms.without_spaces(working)[1] then return fault("empty") end
    return steps.tables_after(list, hand, rules or {})
  end)
  return left.finding and verdict_on(left, language) or { tables = left }
end

return check, tables_left_by, exact
