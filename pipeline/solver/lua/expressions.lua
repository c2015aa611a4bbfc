-- Expression trees, whose nodes store their value and effort. This is a port of expressions.js, which explains both.
local expressions = {}

local OPERATOR_EFFORT = { ["+"] = 2, ["-"] = 3, ["*"] = 3, ["/"] = 5 }
local NEGATIVE_EFFORT = 50
expressions.FRACTION_EFFORT = 10000 -- more than any whole-number expression can cost
local PRECEDENCE = { ["+"] = 1, ["-"] = 1, ["*"] = 2, ["/"] = 2 }

function expressions.leaf_node(number)
  return { number = number, effort = 0 }
end

local function step_effort(x, symbol, y, result, target)
  local neutral = PRECEDENCE[symbol] == 1 and "0" or "1"
  local is_idle = result.text == neutral or y.text == neutral or (x.text == neutral and symbol ~= "/")
  local idle_effort = result.text == target.text and 0 or 1
  local extra_digits = #x.text + #y.text + #result.text - 3
  return (is_idle and idle_effort or OPERATOR_EFFORT[symbol] + extra_digits)
    + (result.top < 0 and NEGATIVE_EFFORT or 0)
    + (result.bottom == 1 and 0 or expressions.FRACTION_EFFORT)
end

function expressions.operation_node(left, symbol, right, number, target)
  local effort = left.effort + right.effort + step_effort(left.number, symbol, right.number, number, target)
  return { number = number, effort = effort, left = left, symbol = symbol, right = right }
end

-- Return the node with less effort. Either may be missing. The first wins a tie.
function expressions.easier(first, second)
  if not first or (second and second.effort < first.effort) then return second end
  return first
end

local function format_operand(number, symbol)
  local needs_brackets = number.top < 0 or (number.bottom ~= 1 and PRECEDENCE[symbol] == 2)
  return needs_brackets and "(" .. number.text .. ")" or number.text
end

-- Format a tree as text, such as "8/(3-8/3)".
function expressions.format_expression(node)
  local symbol = node.symbol
  if not symbol then return node.number.text end
  local function format_child(operand, min_precedence)
    if not operand.symbol then return format_operand(operand.number, symbol) end
    local text = expressions.format_expression(operand)
    return PRECEDENCE[operand.symbol] < min_precedence and "(" .. text .. ")" or text
  end
  local is_inverse = symbol == "-" or symbol == "/"
  local right = format_child(node.right, PRECEDENCE[symbol] + (is_inverse and 1 or 0))
  return format_child(node.left, PRECEDENCE[symbol]) .. symbol .. right
end

-- Return the easiest operation whose operands are both leaves. A leaf has none.
local function easiest_first_operation(node)
  if not node.symbol then return nil end
  return expressions.easier(easiest_first_operation(node.left), easiest_first_operation(node.right)) or node
end

-- Format the easiest first operation as a step, such as "3 - 8/3 = 1/3". A leaf gives a step such as "24 = 24".
function expressions.format_first_step(node)
  local step = easiest_first_operation(node)
  if not step then return node.number.text .. " = " .. node.number.text end
  local x, y = format_operand(step.left.number, step.symbol), format_operand(step.right.number, step.symbol)
  return table.concat({ x, step.symbol, y, "=", step.number.text }, " ")
end

return expressions
