-- Parses cards, and looks up a hand among the rows.
--
-- `blocks` holds the rows as text, so that loading creates no tables. Each row follows a line break:
--   3,3,8,8 24 expert f 1 8/(3-8/3) difficulty=19.5
-- The fields are the key, the target, the level, "f" if it needs fractions or else "w", the number of distinct
-- solutions, the solutions, and then any other columns as name=value. "?" means unknown.
-- Rows are sorted by size, then cards, then target.

local faces = library.rules.faces
local FACES = { A = 1, J = faces or 11, Q = faces or 12, K = faces or 13 }
local DEFAULT_TARGET = tonumber(library.coverage.targets:match("^%-?%d+$") or 24)

local function map_matches(text, pattern, convert)
  local found = {}
  for word in text:gmatch(pattern) do found[#found + 1] = convert(word) end
  return found
end

-- Format a number as it appears in a key. Return nil unless it is an integer below 2^31 in magnitude.
local function key_text(number)
  if type(number) == "number" and number % 1 == 0 and -2 ^ 31 < number and number < 2 ^ 31 then
    return string.format("%d", number)
  end
end

local function card_value(card)
  if type(card) ~= "string" then return card end
  local minus, letter = card:upper():match("^(%-?)([AJQK])$")
  return letter and (1 - 2 * #minus) * FACES[letter] or tonumber(card) or card
end

-- Return a new list of card values, from a list or from text such as "A 5 5 5".
local function parse_cards(cards)
  if type(cards) == "string" then return map_matches(cards, "[^%s,;()%[%]{}]+", card_value) end
  local values = {}
  for index = 1, type(cards) == "table" and #cards or 0 do values[index] = card_value(cards[index]) end
  return values
end

local function comes_before(a, b)
  if #a ~= #b then return #a < #b end
  for index = 1, #a do
    if a[index] ~= b[index] then return a[index] < b[index] end
  end
  return false
end

local first_rows = {}

-- Find by binary search the only block that can hold a row, given as its cards followed by its target.
local function find_block(row)
  local low, high = 1, #blocks
  while low < high do
    local middle = math.ceil((low + high) / 2)
    first_rows[middle] = first_rows[middle] or map_matches(blocks[middle]:match("^\n(%S+ %S+)"), "%-?%d+", tonumber)
    if comes_before(row, first_rows[middle]) then high = middle - 1 else low = middle end
  end
  return blocks[low]
end

local function parse_row(row)
  local key, target, level, flag, count, rest = row:match("(%S+) (%S+) (%S+) (%a) (%S+)(.*)")
  local entry = {
    cards = map_matches(key, "%-?%d+", tonumber),
    target = tonumber(target),
    solutions = map_matches((rest:gsub("%S+=%S+", "")), "%S+", tostring),
    needs_fractions = flag == "f",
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
  local row, key_parts = parse_cards(cards), {}
  target = card_value(target or DEFAULT_TARGET)
  local is_valid = #row > 0 and key_text(target)
  for index = 1, #row do is_valid = is_valid and key_text(row[index]) end
  if not is_valid then
    return nil, "not covered: give whole numbers, as in lookup({3, 3, 8, 8}, 24)"
  end
  table.sort(row)
  for index = 1, #row do key_parts[index] = key_text(row[index]) end
  local key = table.concat(key_parts, ",")
  row[#row + 1] = target
  local block = find_block(row)
  local found = block:find("\n" .. key .. " " .. key_text(target) .. " ", 1, true)
  if not found then
    return nil, "not covered: this library has no row for " .. key .. " and the target " .. key_text(target)
  end
  return parse_row(block:match("[^\n]+", found))
end

function library.lookup(cards, target)
  local entry, err = library.entry(cards, target)
  if not entry then return nil, err end
  return entry.solutions
end
