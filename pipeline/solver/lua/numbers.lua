-- The solver's numbers: fractions in lowest terms, each with its text, such as "8/3", which names it.
-- The text is always exact. `top` and `bottom` are doubles, and are exact unless they are very large.
local numbers = {}

-- Doubles hold every whole number up to 2^53, so they hold the sum of two products that are below this.
local LIMIT = 2 ^ 52

function numbers.number_of(text)
  local top, bottom = text:match("^([^/]+)/?(.*)$")
  return { top = tonumber(top) + 0.0, bottom = (tonumber(bottom) or 1) + 0.0, text = text }
end

local ZERO = numbers.number_of("0")

local function in_lowest_terms(top, bottom)
  if top == 0 then return ZERO end
  local common, rest = top, bottom
  while rest ~= 0 do common, rest = rest, math.fmod(common, rest) end
  if bottom / common < 0 then common = -common end
  top, bottom = top / common, bottom / common
  return { top = top, bottom = bottom, text = string.format(bottom == 1 and "%.0f" or "%.0f/%.0f", top, bottom) }
end

-- The result of one operation. A divisor must not be zero. If doubles might round, the checker's fractions of
-- any size are used, and the second result is true.
function numbers.calculate(x, symbol, y)
  local first, second, bottom = x.top * y.bottom, 0, x.bottom * y.bottom
  if symbol == "*" then
    first = x.top * y.top
  elseif symbol == "/" then
    bottom = x.bottom * y.top
  else
    second = (symbol == "+" and y.top or -y.top) * x.bottom
  end
  if math.abs(first) < LIMIT and math.abs(second) < LIMIT and math.abs(bottom) < LIMIT then
    return in_lowest_terms(first + second, bottom), false
  end
  return numbers.number_of(exact.text(exact[symbol](exact.parse(x.text), exact.parse(y.text)))), true
end

return numbers
