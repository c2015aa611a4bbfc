-- Finds the easiest expression that makes a target. This is a port of backward_search.js, which explains the method.
-- It runs in a coroutine, which yields whenever the `budget` of steps runs out.
local backward_search = {}
local easier = expressions.easier

-- An operation on numbers too large for doubles takes about as long as this many steps, and is charged that many.
local BIG_NUMBER_STEPS = 20

-- The operations that combine two halves, each with its inverse. `swapped` puts the smaller half on the left.
local MOVES = {
  { symbol = "+", undo = "-" },
  { symbol = "*", undo = "/" },
  { symbol = "-", undo = "+" },
  { symbol = "-", undo = "-", swapped = true },
  { symbol = "/", undo = "*" },
  { symbol = "/", undo = "/", swapped = true },
}

-- Return whether a solution can need a negative step or a unary minus. Otherwise 9-(3-5) can be written as 9+5-3.
function backward_search.can_need_negatives(operands, target, rules)
  local operators = rules.operators or "+-*/"
  local has_only_minus = operators:find("-", 1, true) and not operators:find("+", 1, true)
  return operands[1].top < 0 or target.top < 0 or has_only_minus
end

-- `operands` must be sorted, so that parts with equal numbers share a key.
function backward_search.find_easiest(operands, target, rules, budget)
  local moves = {}
  for _, move in ipairs(MOVES) do
    if (rules.operators or move.symbol):find(move.symbol, 1, true) then moves[#moves + 1] = move end
  end
  local allows_fractions = rules.fractions ~= false
  local allows_negatives = rules.negatives ~= false and backward_search.can_need_negatives(operands, target, rules)
  local max_table_size = math.max(1, #operands - 2)
  local parts = {}

  local function spend_step()
    while budget.steps <= 0 do coroutine.yield() end
    budget.steps = budget.steps - 1
  end

  local function legal_result(x, symbol, y)
    if symbol == "/" and y.top == 0 then return nil end
    local result, is_big = numbers.calculate(x, symbol, y)
    if is_big then budget.steps = budget.steps - BIG_NUMBER_STEPS end
    return (allows_fractions or result.bottom == 1) and (allows_negatives or result.top >= 0) and result or nil
  end

  local function combine(larger_node, move, smaller_node)
    local left, right = larger_node, smaller_node
    if move.swapped then left, right = right, left end
    local result = legal_result(left.number, move.symbol, right.number)
    return result and expressions.operation_node(left, move.symbol, right, result, target)
  end

  local function get_part(members)
    local key = ""
    for _, member in ipairs(members) do key = key .. member.text .. " " end
    parts[key] = parts[key] or { members = members }
    return parts[key]
  end

  -- Return the distinct splits into a smaller and a larger half. The bits of `mask` select the smaller half.
  local function get_splits(part)
    if part.splits then return part.splits end
    local seen = {}
    part.splits = {}
    for mask = 1, 2 ^ #part.members - 2 do
      local chosen, others = {}, {}
      for index, member in ipairs(part.members) do
        table.insert(math.floor(mask / 2 ^ (index - 1)) % 2 == 1 and chosen or others, member)
      end
      local smaller, larger = get_part(chosen), get_part(others)
      if #chosen <= #others and not seen[smaller] then
        seen[smaller], seen[larger] = true, true
        table.insert(part.splits, { smaller = smaller, larger = larger })
      end
    end
    return part.splits
  end

  -- Return a list with the easiest node for each value. Its field `index_of` maps a value's text to its index.
  local function get_value_table(part)
    if part.table then return part.table end
    local list = { index_of = {} }
    local function keep(node)
      if not node then return end
      local index = list.index_of[node.number.text] or #list + 1
      list.index_of[node.number.text], list[index] = index, easier(list[index], node)
    end
    if #part.members == 1 then keep(expressions.leaf_node(part.members[1])) end
    for _, split in ipairs(get_splits(part)) do
      local smaller_table, larger_table = get_value_table(split.smaller), get_value_table(split.larger)
      for _, smaller_node in ipairs(smaller_table) do
        for _, larger_node in ipairs(larger_table) do
          spend_step()
          for _, move in ipairs(moves) do keep(combine(larger_node, move, smaller_node)) end
        end
      end
    end
    part.table = list
    return list
  end

  -- Return a lone card, or the sum or the product of a part, either of which is always legal.
  local function any_expression(part)
    local node = expressions.leaf_node(part.members[1])
    for index = 2, #part.members do node = combine(node, moves[1], expressions.leaf_node(part.members[index])) end
    return node
  end

  local solve_part

  -- Return the easiest expression for the goal that combines `smaller_node` with the larger half.
  local function solve_with_operand(smaller_node, larger, goal)
    local known, best = smaller_node.number, nil
    for _, move in ipairs(moves) do
      local larger_node
      if known.top == 0 and (move.symbol == "*" or move.symbol == "/") then
        -- Zero times anything is zero. So is zero divided by several cards, which are then split off one at a time.
        local gives_zero = move.symbol == "*" or (move.swapped and #larger.members == 1)
        larger_node = gives_zero and goal.top == 0 and any_expression(larger)
      else
        local x, y = goal, known
        if move.swapped then x, y = y, x end
        local needed = legal_result(x, move.undo, y)
        larger_node = needed and solve_part(larger, needed)
      end
      if larger_node then best = easier(best, combine(larger_node, move, smaller_node)) end
    end
    return best
  end

  function solve_part(part, goal)
    if #part.members <= max_table_size then
      local list = get_value_table(part)
      return list[list.index_of[goal.text]]
    end
    local best
    for _, split in ipairs(get_splits(part)) do
      for _, smaller_node in ipairs(get_value_table(split.smaller)) do
        spend_step()
        best = easier(best, solve_with_operand(smaller_node, split.larger, goal))
      end
    end
    return best
  end

  local whole = get_part(operands)
  if rules.use_all ~= false then return solve_part(whole, target) end
  -- Cards may be left out. Stop at the smallest size of part that has a solution without fractions.
  local usable, best = { whole }, nil
  for _, split in ipairs(get_splits(whole)) do
    table.insert(usable, split.smaller)
    if split.larger ~= split.smaller then table.insert(usable, split.larger) end
  end
  for size = 1, #operands do
    for _, part in ipairs(usable) do
      if #part.members == size then best = easier(best, solve_part(part, target)) end
    end
    if best and best.effort < expressions.FRACTION_EFFORT then break end
  end
  return best
end

return backward_search
