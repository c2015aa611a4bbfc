-- Reads cards, and finds a hand among the rows.
--
-- `blocks` holds the rows as text, so that loading makes no tables. Each row follows a line break:
--   3,3,8,8 24 expert f 1 8/(3-8/3) difficulty=19.5
-- That is its key, target, level, "f" if it needs fractions or else "w", distinct count and solutions, and
-- then any other figures by name. "?" stands for what is not known.
-- Rows are in order of size, then cards, then target.

local faces = library.rules.faces
local FACES = { A = 1, J = faces or 11, Q = faces or 12, K = faces or 13 }
local DEFAULT_TARGET = tonumber(library.coverage.targets:match("^%-?%d+$") or 24)

local function words(text, pattern, read)
  local found = {}
  for word in text:gmatch(pattern) do found[#found + 1] = read(word) end
  return found
end

-- A number as a key spells it, or nil if no key can hold it.
local function digits(number)
  if type(number) == "number" and number % 1 == 0 and -2 ^ 31 < number and number < 2 ^ 31 then
    return string.format("%d", number)
  end
end

local function card_value(card)
  if type(card) ~= "string" then return card end
  local minus, letter = card:upper():match("^(%-?)([AJQK])$")
  return letter and (1 - 2 * #minus) * FACES[letter] or tonumber(card) or card
end

-- The cards of a list, or of text such as "A 5 5 5", in a new list.
local function values_of(cards)
  if type(cards) == "string" then return words(cards, "[^%s,;()%[%]{}]+", card_value) end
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
    first_rows[middle] = first_rows[middle] or words(blocks[middle]:match("^\n(%S+ %S+)"), "%-?%d+", tonumber)
    if comes_before(row, first_rows[middle]) then high = middle - 1 else low = middle end
  end
  return blocks[low]
end

local function entry_in(row)
  local key, target, level, steps, count, rest = row:match("(%S+) (%S+) (%S+) (%a) (%S+)(.*)")
  local entry = {
    cards = words(key, "%-?%d+", tonumber),
    target = tonumber(target),
    solutions = words((rest:gsub("%S+=%S+", "")), "%S+", tostring),
    needs_fractions = steps == "f",
    n_distinct = tonumber(count),
    level = level:match("%a+"),
  }
  for name, text in rest:gmatch("(%S+)=(%S+)") do
    entry[name] = math.abs(tonumber(text)) < 1e15 and tonumber(text) or text
  end
  entry.solution = entry.solutions[1]
  return entry
end

function library.entry(cards, target)
  local row, spelled = values_of(cards), {}
  target = card_value(target or DEFAULT_TARGET)
  local whole = #row > 0 and digits(target)
  for place = 1, #row do whole = whole and digits(row[place]) end
  if not whole then
    return nil, "not covered: give whole numbers, as in lookup({3, 3, 8, 8}, 24)"
  end
  table.sort(row)
  for place = 1, #row do spelled[place] = digits(row[place]) end
  local key = table.concat(spelled, ",")
  row[#row + 1] = target
  local block = block_for(row)
  local found = block:find("\n" .. key .. " " .. digits(target) .. " ", 1, true)
  if not found then
    return nil, "not covered: this library has no row for " .. key .. " and the target " .. digits(target)
  end
  return entry_in(block:match("[^\n]+", found))
end

function library.lookup(cards, target)
  local entry, fault = library.entry(cards, target)
  if not entry then return nil, fault end
  return entry.solutions
end
