-- Reads cards, and finds a hand among the rows.
--
-- `blocks` holds the rows as text, so that loading makes no tables. Each row follows a line break:
--   3,3,8,8 24 expert f 1 8/(3-8/3)
-- That is its key, target, level, "f" if it needs fractions or else "w", distinct count and solutions.
-- "?" stands for what is not known. Rows are in order of size, then cards, then target.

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
  return type(card) == "string" and (FACES[card:upper()] or tonumber(card)) or card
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

function library.lookup(cards, target)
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
  local _, found = block:find("\n" .. key .. " " .. digits(target) .. " ", 1, true)
  if not found then
    return nil, "not covered: this library has no row for " .. key .. " and the target " .. digits(target)
  end
  return words(block:match("^%S+ %S+ %S+([^\n]*)", found + 1), "%S+", tostring)
end
