-- Draws solvable puzzles from the rows.

local LEVELS = { easy = true, medium = true, hard = true, expert = true }
local NO_MATCH = "no solvable hand of this library matches"

local function listed(level) return type(level) == "table" and level or { level } end

-- Each option of `deal` gives its part of a pattern for rows, or nil if its value is bad.
local function either(if_true, if_false)
  return function(value) return value == true and if_true or value == false and if_false or nil end
end
local OPTIONS = {
  size = function(size)
    return digits(size) and size >= 1 and size < 100 and ("%-?%d+,"):rep(size - 1) .. "%-?%d+"
  end,
  target = function(target) return digits(target) and digits(target):gsub("%-", "%%-") end,
  level = function(level) -- a pattern cannot list choices, so `rows_in` tests the level
    for _, each in pairs(listed(level)) do
      if not LEVELS[each] then return nil end
    end
    return "%a+"
  end,
  needs_fractions = either("f", "w"),
  unique = either("1", "%S+"),
  seed = function(seed) return digits(seed) and seed >= 0 end,
  random = function(random) return type(random) == "function" end,
}

local function pattern_for(options)
  local parts = { size = "%S+", target = "%S+", level = "%S+", needs_fractions = "%a", unique = "%S+" }
  for name, value in pairs(options) do
    parts[name] = OPTIONS[name] and OPTIONS[name](value)
    if not parts[name] then
      return nil, tostring(name) .. " = " .. tostring(value) .. " is not an option of deal, which takes size, "
        .. "target, level (easy, medium, hard or expert), needs_fractions, unique, seed and random"
    end
  end
  local facts = table.concat({ parts.needs_fractions, parts.unique, "[^a-z\n][^\n]*" }, " ")
  return "\n(" .. parts.size .. " " .. parts.target .. " (" .. parts.level .. ") " .. facts .. ")"
end

local function rows_in(block, pool)
  local rows = {}
  for row, level in block:gmatch(pool.pattern) do
    if not pool.levels or pool.levels:find(level, 1, true) then rows[#rows + 1] = row end
  end
  return rows
end

local pools = {}

-- The rows that match a pattern and some levels: how many each block has, and their total. They are counted once.
local function pool_of(pattern, levels)
  local key = pattern .. tostring(levels)
  if not pools[key] then
    local pool = { pattern = pattern, levels = levels, total = 0 }
    for place, block in ipairs(blocks) do
      pool[place] = #rows_in(block, pool)
      pool.total = pool.total + pool[place]
    end
    pools[key] = pool
  end
  return pools[key]
end

-- The pool that the options choose, or nil and a message.
local function pool_for(options)
  if type(options) ~= "table" then return nil, 'give the options as a table, such as { level = "easy" }' end
  local pattern, fault = pattern_for(options)
  if not pattern then return nil, fault end
  local pool = pool_of(pattern, options.level and table.concat(listed(options.level), " "))
  if pool.total == 0 and options.level and pool_of("\n%S+ %S+ %a").total == 0 then
    return nil, "this library has no levels: export it with --difficulty"
  end
  return pool
end

local function puzzle_at(pool, chosen)
  local place = 1
  while chosen > pool[place] do chosen, place = chosen - pool[place], place + 1 end
  return entry_in(rows_in(blocks[place], pool)[chosen])
end

-- Turns one number into another that looks random. No product reaches 2^53, so every Lua and JavaScript agree.
local function scrambled(state)
  for _ = 1, 4 do
    state = (state * 48271 + 11) % 2147483647
    state = (state + (state % 65536) * (state % 32749)) % 2147483647
  end
  return state
end

-- A function like `math.random(most)`, whose results follow from a seed.
local function seeded(seed)
  local first, drawn = scrambled(seed), -1
  return function(most)
    drawn = drawn + 1
    return (drawn == 0 and first or scrambled(first + drawn)) % most + 1
  end
end

-- It shuffles as it deals: the last row of the pile takes the place of the one that is drawn.
function library.dealer(options)
  options = options or {}
  local pool, fault = pool_for(options)
  if not pool then return nil, fault end
  local random = options.seed and seeded(options.seed) or options.random or math.random
  local remaining, moved = pool.total, {}
  return function()
    if pool.total == 0 then return nil, NO_MATCH end
    if remaining == 0 then return nil, "every hand that matches has been dealt" end
    local place = random(remaining)
    local chosen = moved[place] or place
    moved[place], remaining = moved[remaining] or remaining, remaining - 1
    return puzzle_at(pool, chosen)
  end
end

function library.deal(options)
  local deal, fault = library.dealer(options)
  if not deal then return nil, fault end
  return deal()
end

-- Without scores, a puzzle is harder if it needs fractions, or else if it has fewer solutions.
local function hardness(puzzle)
  return puzzle.difficulty or (puzzle.needs_fractions and 1 or 0) + 1 / (puzzle.n_distinct or 1)
end

function library.rows(options)
  local pool, fault = pool_for(options or {})
  if not pool then return nil, fault end
  local puzzles, places = {}, {}
  for _, block in ipairs(blocks) do
    for _, row in ipairs(rows_in(block, pool)) do
      local puzzle = entry_in(row)
      puzzles[#puzzles + 1], places[puzzle] = puzzle, #puzzles
    end
  end
  table.sort(puzzles, function(a, b) -- Lua's sort is not stable
    if hardness(a) == hardness(b) then return places[a] < places[b] end
    return hardness(a) < hardness(b)
  end)
  return puzzles
end

local function common_factor(a, b) return b == 0 and a or common_factor(b, a % b) end

-- Each day takes one stride round the rows. It has no factor in common with their number, so it visits them all.
function library.daily(day, options)
  if not digits(day) then return nil, "give the day as a whole number, such as the days since 1970" end
  local pool, fault = pool_for(options or {})
  if not pool or pool.total == 0 then return nil, fault or NO_MATCH end
  local stride = math.floor(pool.total * 0.618) + 1
  while common_factor(stride, pool.total) > 1 do stride = stride + 1 end
  return puzzle_at(pool, (scrambled(options and options.seed or 0) + day % pool.total * stride) % pool.total + 1)
end
