-- Evaluates one side of an equation, and checks it against the rules. A port of evaluation.py.
local evaluation = {}
local answer_error, is_number = util.answer_error, lexer.is_number

local OPERATION_OF = {}
for _, operation in ipairs(OPERATIONS) do OPERATION_OF[operation.name] = operation end

-- Returns a side's value, and the result of each operation.
local function evaluate(side)
  local stack, results = {}, {}
  for _, token in ipairs(side) do
    if is_number(token) then
      stack[#stack + 1] = exact.parse(token)
    elseif token ~= SIGNS["+"] then
      local y = OPERATION_OF[token].operands == 2 and table.remove(stack) or nil
      local x = stack[#stack]
      stack[#stack] = exact[token](x, y)
        or error(answer_error(UNDEFINED_KEY_OF[token], util.truncate(exact.text(x)), y and util.truncate(exact.text(y))))
      results[#results + 1] = stack[#stack]
    end
  end
  return stack[1], results
end

-- Returns a side's value as text regardless of the rules, or nil if it has none.
function evaluation.try_evaluate(side)
  local value = util.try_call(evaluate, side)
  return not value.key and exact.text(value) or nil
end

function evaluation.find_operator_error(side, rules)
  for _, token in ipairs(side) do
    if token == SIGNS["+"] then return answer_error("sign", "+") end
    if token == SIGNS["-"] and not rules.signs then return answer_error("sign", "-") end
    if OPERATION_OF[token] and not parser.is_allowed(OPERATION_OF[token], rules) then
      return answer_error("operator", token, parser.format_operators(rules))
    end
  end
end

function evaluation.evaluate_under_rules(side, rules)
  local value, numbers = evaluate(side)
  for _, token in ipairs(util.filter(side, is_number)) do numbers[#numbers + 1] = exact.parse(token) end
  for _, number in ipairs(numbers) do
    if rules.fractions == false and not exact.is_whole(number) then
      error(answer_error("fraction", exact.text(number)))
    end
  end
  for _, number in ipairs(numbers) do
    if rules.negatives == false and number.sign < 0 then error(answer_error("negative", exact.text(number))) end
  end
  return exact.text(value)
end

return evaluation
