-- Searches incrementally for a solution that continues a player's steps. This is a port of solver.js.
-- A state is the list of numbers that remain after those steps.

local function parse_sorted(texts)
  local state = {}
  for index, text in ipairs(texts) do state[index] = numbers.from_text(text) end
  table.sort(state, function(x, y) return numbers.calculate(x, "-", y).top < 0 end)
  return state
end

-- Convert a number without loss: an integer of up to 15 digits to a number, and any other to text such as "8/3".
local function to_plain_value(number)
  local digits = number.text:match("^%-?([0-9]+)$")
  return digits and #digits <= 15 and tonumber(number.text) or number.text
end

local function join_steps(steps)
  local lines = type(steps) == "table" and steps or { steps or "" }
  for _, line in pairs(lines) do
    if type(line) ~= "string" then error('the steps must be text, such as "8/3 = 8/3", or a list of texts', 0) end
  end
  return table.concat(lines, "\n")
end

-- Search the smallest state first, so that following a hint always gets closer to the end.
local function sort_by_size(states)
  local ordered = {}
  for _, texts in ipairs(states) do
    local index = #ordered + 1
    while index > 1 and #ordered[index - 1] > #texts do index = index - 1 end
    table.insert(ordered, index, parse_sorted(texts))
  end
  return ordered
end

-- Return why the search might miss an expression that the rules allow, or nil if it is exhaustive.
-- It supports only + - * /.
local function why_unsearchable(state, target, rules)
  if #state > MAX_SEARCHED then return "the solver takes at most " .. MAX_SEARCHED .. " numbers" end
  for _, rule in ipairs(HOUSE_OPERATIONS) do
    if rules[rule] then return "the solver does not know the rule " .. rule end
  end
  if state[1].top < 0 and rules.negatives == false then return "a card breaks the rule against negatives" end
  if rules.signs and backward_search.can_need_negatives(state, target, rules) then
    return "the solver does not know the rule signs, which matters with a negative number or without +"
  end
end

local function run_search(states, is_complete, target, rules, budget)
  local function found(possible, state, node)
    local left = {}
    for index, number in ipairs(state) do left[index] = to_plain_value(number) end
    local step, solution = node and expressions.format_first_step(node), node and expressions.format_expression(node)
    return { possible = possible, step = step, left = left, solution = solution }
  end
  if is_complete then return found(true, states[1]) end
  for _, state in ipairs(states) do
    local node = backward_search.find_easiest(state, numbers.from_text(target), rules, budget)
    if node then return found(true, state, node) end
  end
  return found(false, states[1])
end

-- Start a search, and return a function that advances it. `advance(max_steps)` returns nil until the search is
-- over, and then { possible, step, left, solution }. If no search is possible, return nil, a message and a reason:
-- the checker's reason for an illegal step, or "cannot_tell". A bad card raises an error.
return function(cards, target, rules, steps, lang)
  local text = join_steps(steps)
  local is_complete = check(text, cards, target, rules, lang).ok
  local left, goal = replay_steps(text, cards, rules, lang), string.format("%d", target or 24)
  if not left.tables and not is_complete then return nil, left.message, left.reason end
  local states = sort_by_size(left.tables or { { goal } })
  for _, state in ipairs(is_complete and {} or states) do
    local reason = why_unsearchable(state, numbers.from_text(goal), rules or {})
    if reason then return nil, "can't tell: " .. reason, "cannot_tell" end
  end

  local budget, found = {}, nil
  local work = coroutine.wrap(function() return run_search(states, is_complete, goal, rules or {}, budget) end)
  return function(max_steps)
    budget.steps = max_steps or math.huge
    if type(budget.steps) ~= "number" or not (budget.steps >= 0) then
      error(tostring(max_steps) .. " is not a number of steps: give 0 or more", 0)
    end
    found = found or work()
    return found
  end
end
