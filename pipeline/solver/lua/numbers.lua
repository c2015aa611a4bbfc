-- The solver's numbers: fractions in lowest terms, with a `text` such as "8/3" that serves as a key.
-- The text is always exact. `top` and `bottom` (numerator and denominator) are doubles, so huge ones are rounded.
local numbers = {}

-- Doubles hold every whole number up to 2^53, so they hold the sum of two products that are below this.
local EXACT_LIMIT = 2 ^ 52

function numbers.from_text(text)
  local top, bottom = text:match("^([^/]+)/?(.*)$")
  return { top = tonumber(top) + 0.0, bottom = (tonumber(bottom) or 1) + 0.0, text = text }
end

local ZERO = numbers.from_text("0")

local function reduce(top, bottom)
  if top == 0 then return ZERO end
  local gcd, rest = top, bottom
  while rest ~= 0 do gcd, rest = rest, math.fmod(gcd, rest) end
  if bottom / gcd < 0 then gcd = -gcd end
  top, bottom = top / gcd, bottom / gcd
  return { top = top, bottom = bottom, text = string.format(bottom == 1 and "%.0f" or "%.0f/%.0f", top, bottom) }
end

-- Apply one operator. A divisor must not be zero. If doubles might round, use the checker's arbitrary-precision
-- fractions, and return true as a second result.
function numbers.calculate(x, symbol, y)
  local first, second, bottom = x.top * y.bottom, 0, x.bottom * y.bottom
  if symbol == "*" then
    first = x.top * y.top
  elseif symbol == "/" then
    bottom = x.bottom * y.top
  else
    second = (symbol == "+" and y.top or -y.top) * x.bottom
  end
  if math.abs(first) < EXACT_LIMIT and math.abs(second) < EXACT_LIMIT and math.abs(bottom) < EXACT_LIMIT then
    return reduce(first + second, bottom), false
  end
  return numbers.from_text(exact.text(exact[symbol](exact.parse(x.text), exact.parse(y.text)))), true
end

return numbers
