-- Finds the easiest way to make a goal from some numbers. This follows searching.js, which explains the method.
-- It runs in a coroutine, which yields whenever the `allowance` of steps is spent.
local searching = {}
local easier = ways.easier

-- An operation on numbers too large for doubles takes about as long as this many steps, and counts as such.
local WIDE_STEPS = 20

-- Each operation on the two halves, with the operation that undoes it. `swapped` puts the smaller half first.
local MOVES = {
  { symbol = "+", undo = "-" },
  { symbol = "*", undo = "/" },
  { symbol = "-", undo = "+" },
  { symbol = "-", undo = "-", swapped = true },
  { symbol = "/", undo = "*" },
  { symbol = "/", undo = "/", swapped = true },
}

-- `all` must be ascending, so that parts with equal numbers have one key.
function searching.easiest_way(all, target, rules, allowance)
  local moves = {}
  for _, move in ipairs(MOVES) do
    if (rules.operators or move.symbol):find(move.symbol, 1, true) then moves[#moves + 1] = move end
  end
  local allows_fractions = rules.fractions ~= false
  -- If the numbers and the target are all 0 or more, no negative step is ever needed.
  local allows_negatives = rules.negatives ~= false and (all[1].top < 0 or target.top < 0)
  local largest_tabled = math.max(1, #all - 2)
  local parts = {}

  local function take_a_step()
    while allowance.steps <= 0 do coroutine.yield() end
    allowance.steps = allowance.steps - 1
  end

  local function legal_result(x, symbol, y)
    if symbol == "/" and y.top == 0 then return nil end
    local result, was_wide = numbers.calculate(x, symbol, y)
    if was_wide then allowance.steps = allowance.steps - WIDE_STEPS end
    return (allows_fractions or result.bottom == 1) and (allows_negatives or result.top >= 0) and result or nil
  end

  local function joined(of_larger, move, of_smaller)
    local left, right = of_larger, of_smaller
    if move.swapped then left, right = right, left end
    local result = legal_result(left.number, move.symbol, right.number)
    return result and ways.joined_way(left, move.symbol, right, result, target)
  end

  local function part_of(members)
    local key = ""
    for _, member in ipairs(members) do key = key .. member.text .. " " end
    parts[key] = parts[key] or { members = members }
    return parts[key]
  end

  -- Each different pair of a smaller and a larger half. The bits of `choice` say which members are in the smaller.
  local function splits_of(part)
    if part.splits then return part.splits end
    local seen = {}
    part.splits = {}
    for choice = 1, 2 ^ #part.members - 2 do
      local chosen, others = {}, {}
      for place, member in ipairs(part.members) do
        table.insert(math.floor(choice / 2 ^ (place - 1)) % 2 == 1 and chosen or others, member)
      end
      local smaller, larger = part_of(chosen), part_of(others)
      if #chosen <= #others and not seen[smaller] then
        seen[smaller], seen[larger] = true, true
        table.insert(part.splits, { smaller = smaller, larger = larger })
      end
    end
    return part.splits
  end

  -- A list of ways, whose field `places` gives the place of each value by its text.
  local function table_of(part)
    if part.table then return part.table end
    local list = { places = {} }
    local function keep(way)
      if not way then return end
      local place = list.places[way.number.text] or #list + 1
      list.places[way.number.text], list[place] = place, easier(list[place], way)
    end
    if #part.members == 1 then keep(ways.lone_way(part.members[1])) end
    for _, split in ipairs(splits_of(part)) do
      local smaller_table, larger_table = table_of(split.smaller), table_of(split.larger)
      for _, of_smaller in ipairs(smaller_table) do
        for _, of_larger in ipairs(larger_table) do
          take_a_step()
          for _, move in ipairs(moves) do keep(joined(of_larger, move, of_smaller)) end
        end
      end
    end
    part.table = list
    return list
  end

  -- The sum or the product of a part, which is always legal.
  local function any_way(part)
    local way = ways.lone_way(part.members[1])
    for place = 2, #part.members do way = joined(way, moves[1], ways.lone_way(part.members[place])) end
    return way
  end

  local way_to

  -- The easiest way to the goal in which the smaller half is worth what `of_smaller` makes.
  local function way_with(of_smaller, larger, goal)
    local known, best = of_smaller.number, nil
    for _, move in ipairs(moves) do
      local of_larger
      if known.top == 0 and (move.symbol == "*" or move.symbol == "/") then
        -- Zero times anything is zero, and dividing makes nothing more.
        of_larger = move.symbol == "*" and goal.top == 0 and any_way(larger)
      else
        local x, y = goal, known
        if move.swapped then x, y = y, x end
        local needed = legal_result(x, move.undo, y)
        of_larger = needed and way_to(larger, needed)
      end
      if of_larger then best = easier(best, joined(of_larger, move, of_smaller)) end
    end
    return best
  end

  function way_to(part, goal)
    if #part.members <= largest_tabled then
      local list = table_of(part)
      return list[list.places[goal.text]]
    end
    local best
    for _, split in ipairs(splits_of(part)) do
      for _, of_smaller in ipairs(table_of(split.smaller)) do
        take_a_step()
        best = easier(best, way_with(of_smaller, split.larger, goal))
      end
    end
    return best
  end

  local whole = part_of(all)
  if rules.use_all ~= false then return way_to(whole, target) end
  -- Any part will do. The smallest ones that need no fraction are taken.
  local usable, best = { whole }, nil
  for _, split in ipairs(splits_of(whole)) do
    table.insert(usable, split.smaller)
    if split.larger ~= split.smaller then table.insert(usable, split.larger) end
  end
  for size = 1, #all do
    for _, part in ipairs(usable) do
      if #part.members == size then best = easier(best, way_to(part, target)) end
    end
    if best and best.effort < ways.FRACTION_EFFORT then break end
  end
  return best
end

return searching
