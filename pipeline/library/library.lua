-- `blocks` holds the rows as text, so that loading makes no tables. Each row follows a line break:
--   3,3,8,8 24 expert f 1 8/(3-8/3)
-- That is its key, target, level, "f" if it needs fractions or else "w", distinct count and solutions.
-- "?" stands for what is not known. Rows are in order of size, then cards, then target.

local FACES = { A = 1, J = 11, Q = 12, K = 13 }
local LEVELS = { easy = true, medium = true, hard = true, expert = true }
local DEFAULT_TARGET = tonumber(library.coverage.targets:match("^%d+$") or 24)

local function words(text, pattern, read)
  local found = {}
  for word in text:gmatch(pattern) do found[#found + 1] = read(word) end
  return found
end

-- A number of 0 or more as a key spells it, or nil if no key can hold it.
local function digits(number)
  if type(number) == "number" and number % 1 == 0 and number >= 0 and number < 2 ^ 31 then
    return string.format("%d", number)
  end
end

local function card_value(card)
  return type(card) == "string" and (FACES[card:upper()] or tonumber(card)) or card
end

-- The cards of a list, or of text such as "A 5 5 5", in a new list.
local function values_of(cards)
  if type(cards) == "string" then return words(cards, "[^%s,]+", card_value) end
  local values = {}
  for place = 1, type(cards) == "table" and #cards or 0 do values[place] = card_value(cards[place]) end
  return values
end

local function comes_before(a, b)
  if #a ~= #b then return #a < #b end
  for place = 1, #a do
    if a[place] ~= b[place] then return a[place] < b[place] end
  end
  return false
end

local first_rows = {}

-- The only block that can hold a row, which is given as its cards followed by its target.
local function block_for(row)
  local low, high = 1, #blocks
  while low < high do
    local middle = math.ceil((low + high) / 2)
    first_rows[middle] = first_rows[middle] or words(blocks[middle]:match("^\n(%S+ %d+)"), "%d+", tonumber)
    if comes_before(row, first_rows[middle]) then high = middle - 1 else low = middle end
  end
  return blocks[low]
end

function library.lookup(cards, target)
  local row, spelled = values_of(cards), {}
  target = card_value(target or DEFAULT_TARGET)
  local whole = #row > 0 and digits(target)
  for place = 1, #row do whole = whole and digits(row[place]) end
  if not whole then
    return nil, "not covered: give whole numbers of 0 or more, as in lookup({3, 3, 8, 8}, 24)"
  end
  table.sort(row)
  for place = 1, #row do spelled[place] = digits(row[place]) end
  local key = table.concat(spelled, ",")
  row[#row + 1] = target
  local block = block_for(row)
  local _, found = block:find("\n" .. key .. " " .. digits(target) .. " ", 1, true)
  if not found then
    return nil, "not covered: this library has no row for " .. key .. " and the target " .. digits(target)
  end
  return words(block:match("^%S+ %S+ %S+([^\n]*)", found + 1), "%S+", tostring)
end

function library.check(text, cards, target, lang)
  return check(text, values_of(cards), card_value(target or DEFAULT_TARGET), library.rules, lang or library.lang)
end

-- Each option of `deal` gives its part of a pattern for rows, or nil if its value is bad.
local function either(if_true, if_false)
  return function(value) return value == true and if_true or value == false and if_false or nil end
end
local OPTIONS = {
  size = function(size) return digits(size) and size >= 1 and size < 100 and ("%d+,"):rep(size - 1) .. "%d+" end,
  target = digits,
  level = function(level) return LEVELS[level] and level end,
  needs_fractions = either("f", "w"),
  unique = either("1", "%S+"),
  seed = digits,
  random = function(random) return type(random) == "function" end,
}

local function pattern_for(options)
  local parts = { size = "%S+", target = "%d+", level = "%S+", needs_fractions = "%a", unique = "%S+" }
  for name, value in pairs(options) do
    parts[name] = OPTIONS[name] and OPTIONS[name](value)
    if not parts[name] then
      return nil, tostring(name) .. " = " .. tostring(value) .. " is not an option of deal, which takes size, "
        .. "target, level (easy, medium, hard or expert), needs_fractions, unique, seed and random"
    end
  end
  local fields = { parts.size, parts.target, parts.level, parts.needs_fractions, parts.unique, "[^\n]+" }
  return "\n(" .. table.concat(fields, ") (") .. ")"
end

local tallies = {}

-- How many rows of each block match a pattern. They are counted once.
local function tally_of(pattern)
  if not tallies[pattern] then
    local tally = { total = 0 }
    for place, block in ipairs(blocks) do
      tally[place] = select(2, block:gsub(pattern, ""))
      tally.total = tally.total + tally[place]
    end
    tallies[pattern] = tally
  end
  return tallies[pattern]
end

-- A number from 1 to `most`. No product reaches 2^53, so every Lua gives the same.
local function seeded(seed, most)
  local state = seed
  for _ = 1, 4 do
    state = (state * 48271 + 11) % 2147483647
    state = (state + (state % 65536) * (state % 32749)) % 2147483647
  end
  return state % most + 1
end

function library.deal(options)
  options = options or {}
  if type(options) ~= "table" then return nil, 'give the options as a table, such as { level = "easy" }' end
  local pattern, fault = pattern_for(options)
  if not pattern then return nil, fault end
  local tally = tally_of(pattern)
  if tally.total == 0 then
    local unrated = options.level and tally_of("\n%S+ %d+ %a").total == 0
    return nil, unrated and "this library has no levels: export it with --difficulty"
      or "no solvable hand of this library matches"
  end
  local chosen = options.seed and seeded(options.seed, tally.total) or (options.random or math.random)(tally.total)
  local place = 1
  while chosen > tally[place] do chosen, place = chosen - tally[place], place + 1 end
  local matches = blocks[place]:gmatch(pattern)
  for _ = 2, chosen do matches() end
  local key, target, level, steps, count, solutions = matches()
  return {
    cards = words(key, "%d+", tonumber),
    target = tonumber(target),
    solution = solutions:match("%S+"),
    solutions = words(solutions, "%S+", tostring),
    needs_fractions = steps == "f",
    n_distinct = tonumber(count),
    level = LEVELS[level] and level,
  }
end

return library
