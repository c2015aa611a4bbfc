-- Searches on from a player's steps, a little at a time. This follows solver.js.

local function ascending(texts)
  local list = {}
  for place, text in ipairs(texts) do list[place] = numbers.number_of(text) end
  table.sort(list, function(x, y) return numbers.calculate(x, "-", y).top < 0 end)
  return list
end

-- A whole number that every Lua holds exactly as a number, and any other as text such as "8/3".
local function plain_value(number)
  local digits = number.text:match("^%-?([0-9]+)$")
  return digits and #digits <= 15 and tonumber(number.text) or number.text
end

local function steps_text(steps)
  local lines = type(steps) == "table" and steps or { steps or "" }
  for _, line in pairs(lines) do
    if type(line) ~= "string" then error('the steps must be text, such as "8/3 = 8/3", or a list of texts', 0) end
  end
  return table.concat(lines, "\n")
end

-- The smallest table comes first, so that each hint that is followed brings the end nearer.
local function smallest_first(tables)
  local ordered = {}
  for _, texts in ipairs(tables) do
    local place = #ordered + 1
    while place > 1 and #ordered[place - 1] > #texts do place = place - 1 end
    table.insert(ordered, place, ascending(texts))
  end
  return ordered
end

-- Why the search might miss a way that the rules allow, or nil if finding none proves that there is none.
-- It knows only + - * /. A minus sign on its own makes nothing new until a number is negative.
local function obstacle_to(list, target, rules)
  if #list > MAX_SEARCHED then return "the solver takes at most " .. MAX_SEARCHED .. " numbers" end
  for _, rule in ipairs(HOUSE_OPERATIONS) do
    if rules[rule] then return "the solver does not know the rule " .. rule end
  end
  if list[1].top < 0 and rules.negatives == false then return "a card breaks the rule against negatives" end
  if rules.signs and (list[1].top < 0 or target < 0) then
    return "the solver does not know the rule signs, which matters once a number is negative"
  end
end

local function findings(tables, is_complete, target, rules, allowance)
  local function found(possible, list, way)
    local left = {}
    for place, number in ipairs(list) do left[place] = plain_value(number) end
    local step, solution = way and ways.first_step_of(way), way and ways.expression_of(way)
    return { possible = possible, step = step, left = left, solution = solution }
  end
  if is_complete then return found(true, tables[1]) end
  for _, list in ipairs(tables) do
    local way = searching.easiest_way(list, numbers.number_of(target), rules, allowance)
    if way then return found(true, list, way) end
  end
  return found(false, tables[1])
end

-- Begins a search, and returns the function that advances it. `advance(max_steps)` gives nil until the search is
-- over, and then { possible, step, left, solution }. If there can be no search, the results are nil, a message and
-- a reason: the checker's for a step that is not legal, or "cannot_tell". A bad card raises an error.
return function(cards, target, rules, steps, lang)
  local text = steps_text(steps)
  local is_complete = check(text, cards, target, rules, lang).ok
  local left, goal = tables_left_by(text, cards, rules, lang), string.format("%d", target or 24)
  if not left.tables and not is_complete then return nil, left.message, left.reason end
  local tables = smallest_first(left.tables or { { goal } })
  for _, list in ipairs(is_complete and {} or tables) do
    local obstacle = obstacle_to(list, target or 24, rules or {})
    if obstacle then return nil, "can't tell: " .. obstacle, "cannot_tell" end
  end

  local allowance, found = {}, nil
  local work = coroutine.wrap(function() return findings(tables, is_complete, goal, rules or {}, allowance) end)
  return function(max_steps)
    allowance.steps = max_steps or math.huge
    if type(allowance.steps) ~= "number" or not (allowance.steps >= 0) then
      error(tostring(max_steps) .. " is not a number of steps: give 0 or more", 0)
    end
    found = found or work()
    return found
  end
end
