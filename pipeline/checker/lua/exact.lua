-- Arbitrary-precision fractions, for interpreters whose numbers are doubles.
-- A natural number is a list of digits in base 10^7, least significant first. Zero is the empty list.
-- The product of two digits stays far below 2^53.
local WIDTH, BASE = 7, 10000000

local function trim_zeros(a)
  while a[#a] == 0 do a[#a] = nil end
  return a
end

local function parse_natural(digits)
  local a = {}
  for last = #digits, 1, -WIDTH do
    a[#a + 1] = tonumber(digits:sub(math.max(1, last - WIDTH + 1), last))
  end
  return trim_zeros(a)
end

local function format_natural(a)
  local parts = { string.format("%d", a[#a] or 0) }
  for i = #a - 1, 1, -1 do parts[#parts + 1] = string.format("%07d", a[i]) end
  return table.concat(parts)
end

local function less(a, b)
  if #a ~= #b then return #a < #b end
  for i = #a, 1, -1 do
    if a[i] ~= b[i] then return a[i] < b[i] end
  end
  return false
end

-- Returns a + sign * b. The result must not be negative.
local function sum(a, sign, b)
  local total, carry = {}, 0
  for i = 1, math.max(#a, #b) + 1 do
    local digit = (a[i] or 0) + sign * (b[i] or 0) + carry
    total[i], carry = digit % BASE, math.floor(digit / BASE)
  end
  return trim_zeros(total)
end

local function product(a, b)
  local total = {}
  for i = 1, #a do
    local carry = 0
    for j = 1, #b + 1 do
      local digit = (total[i + j - 1] or 0) + a[i] * (b[j] or 0) + carry
      total[i + j - 1], carry = digit % BASE, math.floor(digit / BASE)
    end
  end
  return trim_zeros(total)
end

-- Returns the quotient and the remainder, by long division. Each digit is found by bisection.
local function divide(a, b)
  local digits, remainder = {}, {}
  for i = #a, 1, -1 do
    table.insert(remainder, 1, a[i])
    trim_zeros(remainder)
    local low, high = 0, less(remainder, b) and 0 or BASE - 1
    while low < high do
      local middle = math.ceil((low + high) / 2)
      if less(remainder, product(b, { middle })) then high = middle - 1 else low = middle end
    end
    table.insert(digits, 1, low)
    remainder = sum(remainder, -1, product(b, { low }))
  end
  return trim_zeros(digits), remainder
end

-- `top` is the numerator, `bottom` the denominator, and `sign` is -1, 0 or 1. Fractions are reduced only when needed.
local function fraction(sign, top, bottom)
  return { sign = #top == 0 and 0 or sign, top = top, bottom = bottom }
end

local exact = {}

-- Parses a number such as "3", "0.5" or "-8/3".
function exact.parse(number)
  local sign, whole, decimals, bottom = number:match("^(%-?)([0-9]+)%.?([0-9]*)/?([0-9]*)$")
  bottom = (bottom == "" and "1" or bottom) .. ("0"):rep(#decimals)
  return fraction(sign == "" and 1 or -1, parse_natural(whole .. decimals), parse_natural(bottom))
end

function exact.minus(x)
  return fraction(-x.sign, x.top, x.bottom)
end

exact["+"] = function(x, y)
  local a, b, bottom = product(x.top, y.bottom), product(y.top, x.bottom), product(x.bottom, y.bottom)
  if less(a, b) then return fraction(y.sign, sum(b, x.sign * y.sign, a), bottom) end
  return fraction(x.sign, sum(a, x.sign * y.sign, b), bottom)
end

exact["-"] = function(x, y)
  return exact["+"](x, exact.minus(y))
end

exact["*"] = function(x, y)
  return fraction(x.sign * y.sign, product(x.top, y.top), product(x.bottom, y.bottom))
end

exact["/"] = function(x, y)
  return y.sign ~= 0 and fraction(x.sign * y.sign, product(x.top, y.bottom), product(x.bottom, y.top)) or nil
end

function exact.is_whole(x)
  local _, remainder = divide(x.top, x.bottom)
  return #remainder == 0
end

local function reduce(x)
  local common, remainder = x.bottom, x.top
  while #remainder > 0 do common, remainder = remainder, select(2, divide(common, remainder)) end
  return fraction(x.sign, (divide(x.top, common)), (divide(x.bottom, common)))
end

function exact.text(x)
  x = reduce(x)
  local bottom = format_natural(x.bottom)
  return (x.sign < 0 and "-" or "") .. format_natural(x.top) .. (bottom == "1" and "" or "/" .. bottom)
end

-- The house-rule operations, ported from game/arithmetic.py. Each returns nil where its result is undefined.

local ONE, TWO, HUGE = { 1 }, { 2 }, 2 ^ 40

-- Converts a natural number to a Lua number. One that is too large to matter as an exponent becomes HUGE.
local function to_number(a)
  return #a > 1 and HUGE or a[1] or 0
end

-- Returns a^exponent, or nil if that exceeds `limit`.
local function bounded_power(a, exponent, limit)
  if less(a, TWO) then return exponent == 0 and ONE or a end
  local result = ONE
  for _ = 1, exponent do
    result = product(result, a)
    if less(limit, result) then return nil end
  end
  return result
end

-- Returns the integer root of the given degree, or nil if none has at most `length` digits. Bisects on each digit.
local function integer_root(a, degree, length)
  if less(a, TWO) or degree == 1 then return a end
  local digits = {}
  for index = 1, length do digits[index] = 0 end
  local function power_so_far() return bounded_power(trim_zeros(sum(digits, 1, {})), degree, a) end
  for index = length, 1, -1 do
    local low, high = 0, BASE - 1
    while low < high do
      digits[index] = math.ceil((low + high) / 2)
      if power_so_far() then low = digits[index] else high = digits[index] - 1 end
    end
    digits[index] = low
  end
  return not less(power_so_far(), a) and trim_zeros(digits) or nil
end

exact["^"] = function(x, y)
  x, y = reduce(x), reduce(y)
  local exponent, degree, parts = to_number(y.top), to_number(y.bottom), {}
  if (x.sign == 0 and y.sign <= 0) or (x.sign < 0 and degree > 1) then return nil end
  for index, part in ipairs({ x.top, x.bottom }) do
    local root = integer_root(part, degree, 1)
    parts[index] = root and bounded_power(root, exponent, { MAX_POWER })
    if not parts[index] then return nil end
  end
  local sign = x.sign < 0 and (y.top[1] or 0) % 2 == 1 and -1 or 1
  return y.sign < 0 and fraction(sign, parts[2], parts[1]) or fraction(sign, parts[1], parts[2])
end

exact["!"] = function(x)
  x = reduce(x)
  if x.sign < 0 or to_number(x.bottom) > 1 or to_number(x.top) > MAX_FACTORIAL_OPERAND then return nil end
  local result = ONE
  for factor = 2, to_number(x.top) do result = product(result, { factor }) end
  return fraction(1, result, ONE)
end

exact["√"] = function(x)
  x = reduce(x)
  local top, bottom = integer_root(x.top, 2, math.ceil(#x.top / 2)), integer_root(x.bottom, 2, math.ceil(#x.bottom / 2))
  return x.sign >= 0 and top and bottom and fraction(1, top, bottom) or nil
end

return exact
