-- Draws solvable puzzles from the rows.

local LEVELS = { easy = true, medium = true, hard = true, expert = true }
local NO_MATCH = "no solvable hand of this library matches"

local function as_list(level) return type(level) == "table" and level or { level } end

-- For each option of `deal`, a function that returns its part of the row pattern, or nil for a bad value.
-- `seed` and `random` are only validated.
local function boolean_option(if_true, if_false)
  return function(value) return value == true and if_true or value == false and if_false or nil end
end
local OPTION_PATTERNS = {
  size = function(size)
    return key_text(size) and size >= 1 and size < 100 and ("%-?%d+,"):rep(size - 1) .. "%-?%d+"
  end,
  target = function(target) return key_text(target) and key_text(target):gsub("%-", "%%-") end,
  level = function(level) -- Lua patterns have no alternation, so `matching_rows` tests the level
    for _, each in pairs(as_list(level)) do
      if not LEVELS[each] then return nil end
    end
    return "%a+"
  end,
  needs_fractions = boolean_option("f", "w"),
  unique = boolean_option("1", "%S+"),
  seed = function(seed) return key_text(seed) and seed >= 0 end,
  random = function(random) return type(random) == "function" end,
}

local function build_pattern(options)
  local parts = { size = "%S+", target = "%S+", level = "%S+", needs_fractions = "%a", unique = "%S+" }
  for name, value in pairs(options) do
    parts[name] = OPTION_PATTERNS[name] and OPTION_PATTERNS[name](value)
    if not parts[name] then
      return nil, tostring(name) .. " = " .. tostring(value) .. " is not an option of deal, which takes size, "
        .. "target, level (easy, medium, hard or expert), needs_fractions, unique, seed and random"
    end
  end
  local tail = table.concat({ parts.needs_fractions, parts.unique, "[^a-z\n][^\n]*" }, " ")
  return "\n(" .. parts.size .. " " .. parts.target .. " (" .. parts.level .. ") " .. tail .. ")"
end

local function matching_rows(block, pool)
  local rows = {}
  for row, level in block:gmatch(pool.pattern) do
    if not pool.levels or pool.levels:find(level, 1, true) then rows[#rows + 1] = row end
  end
  return rows
end

local pools = {}

-- Return the pool of rows that match a pattern and levels, as a count per block and a total. Pools are cached.
local function get_pool(pattern, levels)
  local key = pattern .. tostring(levels)
  if not pools[key] then
    local pool = { pattern = pattern, levels = levels, total = 0 }
    for index, block in ipairs(blocks) do
      pool[index] = #matching_rows(block, pool)
      pool.total = pool.total + pool[index]
    end
    pools[key] = pool
  end
  return pools[key]
end

-- Return the pool that the options select, or nil and a message.
local function pool_for_options(options)
  if type(options) ~= "table" then return nil, 'give the options as a table, such as { level = "easy" }' end
  local pattern, err = build_pattern(options)
  if not pattern then return nil, err end
  local pool = get_pool(pattern, options.level and table.concat(as_list(options.level), " "))
  if pool.total == 0 and options.level and get_pool("\n%S+ %S+ %a").total == 0 then
    return nil, "this library has no levels: export it with --difficulty"
  end
  return pool
end

local function puzzle_at(pool, position)
  local index = 1
  while position > pool[index] do position, index = position - pool[index], index + 1 end
  return parse_row(matching_rows(blocks[index], pool)[position])
end

-- Hash an integer. No product reaches 2^53, so every Lua version and JavaScript give the same result.
local function scramble(state)
  for _ = 1, 4 do
    state = (state * 48271 + 11) % 2147483647
    state = (state + (state % 65536) * (state % 32749)) % 2147483647
  end
  return state
end

-- Return a deterministic replacement for `math.random(max)`.
local function seeded_random(seed)
  local first, drawn = scramble(seed), -1
  return function(max)
    drawn = drawn + 1
    return (drawn == 0 and first or scramble(first + drawn)) % max + 1
  end
end

-- A lazy Fisher-Yates shuffle: the last remaining row takes the position of the one that is drawn.
function library.dealer(options)
  options = options or {}
  local pool, err = pool_for_options(options)
  if not pool then return nil, err end
  local random = options.seed and seeded_random(options.seed) or options.random or math.random
  local remaining, moved = pool.total, {}
  return function()
    if pool.total == 0 then return nil, NO_MATCH end
    if remaining == 0 then return nil, "every hand that matches has been dealt" end
    local index = random(remaining)
    local position = moved[index] or index
    moved[index], remaining = moved[remaining] or remaining, remaining - 1
    return puzzle_at(pool, position)
  end
end

function library.deal(options)
  local deal, err = library.dealer(options)
  if not deal then return nil, err end
  return deal()
end

-- Without scores, a puzzle is harder if it needs fractions, or else if it has fewer solutions.
local function difficulty_key(puzzle)
  return puzzle.difficulty or (puzzle.needs_fractions and 1 or 0) + 1 / (puzzle.n_distinct or 1)
end

function library.rows(options)
  local pool, err = pool_for_options(options or {})
  if not pool then return nil, err end
  local puzzles, order = {}, {}
  for _, block in ipairs(blocks) do
    for _, row in ipairs(matching_rows(block, pool)) do
      local puzzle = parse_row(row)
      puzzles[#puzzles + 1], order[puzzle] = puzzle, #puzzles
    end
  end
  table.sort(puzzles, function(a, b) -- Lua's sort is not stable
    if difficulty_key(a) == difficulty_key(b) then return order[a] < order[b] end
    return difficulty_key(a) < difficulty_key(b)
  end)
  return puzzles
end

local function gcd(a, b) return b == 0 and a or gcd(b, a % b) end

-- Each day advances by a fixed stride. The stride is coprime to the number of rows, so the cycle visits them all.
function library.daily(day, options)
  if not key_text(day) then return nil, "give the day as a whole number, such as the days since 1970" end
  local pool, err = pool_for_options(options or {})
  if not pool or pool.total == 0 then return nil, err or NO_MATCH end
  local stride = math.floor(pool.total * 0.618) + 1
  while gcd(stride, pool.total) > 1 do stride = stride + 1 end
  return puzzle_at(pool, (scramble(options and options.seed or 0) + day % pool.total * stride) % pool.total + 1)
end
