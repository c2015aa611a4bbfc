-- A way is an expression that knows its value and its effort. This follows ways.js, which explains both.
local ways = {}

local OPERATOR_EFFORT = { ["+"] = 2, ["-"] = 3, ["*"] = 3, ["/"] = 5 }
local NEGATIVE_EFFORT = 50
ways.FRACTION_EFFORT = 10000 -- more than any way in whole numbers can cost
local BINDING = { ["+"] = 1, ["-"] = 1, ["*"] = 2, ["/"] = 2 }

function ways.lone_way(number)
  return { number = number, effort = 0 }
end

local function effort_of(x, symbol, y, result, target)
  local neutral = BINDING[symbol] == 1 and "0" or "1"
  local is_idle = result.text == neutral or y.text == neutral or (x.text == neutral and symbol ~= "/")
  local idle_effort = result.text == target.text and 0 or 1
  local further_digits = #x.text + #y.text + #result.text - 3
  return (is_idle and idle_effort or OPERATOR_EFFORT[symbol] + further_digits)
    + (result.top < 0 and NEGATIVE_EFFORT or 0)
    + (result.bottom == 1 and 0 or ways.FRACTION_EFFORT)
end

function ways.joined_way(left, symbol, right, number, target)
  local effort = left.effort + right.effort + effort_of(left.number, symbol, right.number, number, target)
  return { number = number, effort = effort, left = left, symbol = symbol, right = right }
end

-- The easier of two ways, either of which may be missing. The first wins a tie.
function ways.easier(first, second)
  if not first or (second and second.effort < first.effort) then return second end
  return first
end

local function operand_text(number, symbol)
  local needs_brackets = number.top < 0 or (number.bottom ~= 1 and BINDING[symbol] == 2)
  return needs_brackets and "(" .. number.text .. ")" or number.text
end

-- A way as one expression, such as "8/(3-8/3)".
function ways.expression_of(way)
  local symbol = way.symbol
  if not symbol then return way.number.text end
  local function side(operand, least_binding)
    if not operand.symbol then return operand_text(operand.number, symbol) end
    local text = ways.expression_of(operand)
    return BINDING[operand.symbol] < least_binding and "(" .. text .. ")" or text
  end
  local is_inverse = symbol == "-" or symbol == "/"
  return side(way.left, BINDING[symbol]) .. symbol .. side(way.right, BINDING[symbol] + (is_inverse and 1 or 0))
end

-- The easiest of the operations that can come first. A lone number has none.
local function first_operation_of(way)
  if not way.symbol then return nil end
  return ways.easier(first_operation_of(way.left), first_operation_of(way.right)) or way
end

-- That operation as a step, such as "3 - 8/3 = 1/3". A target that is on the table only has to be named.
function ways.first_step_of(way)
  local step = first_operation_of(way)
  if not step then return way.number.text .. " = " .. way.number.text end
  local x, y = operand_text(step.left.number, step.symbol), operand_text(step.right.number, step.symbol)
  return table.concat({ x, step.symbol, y, "=", step.number.text }, " ")
end

return ways
