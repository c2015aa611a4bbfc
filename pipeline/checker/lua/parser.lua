-- Parses an extracted answer into postfix order. A port of parser.py.
local parser = {}
local answer_error, truncate, is_number = util.answer_error, util.truncate, lexer.is_number

function parser.is_allowed(operation, rules)
  if operation.rule then return rules[operation.rule] end
  return (rules.operators or operation.name):find(operation.name, 1, true)
end

function parser.format_operators(rules)
  local symbols = {}
  for _, operation in ipairs(OPERATIONS) do
    if parser.is_allowed(operation, rules) and not util.index_of(symbols, operation.symbol) then
      symbols[#symbols + 1] = operation.symbol
    end
  end
  return table.concat(symbols, " ")
end

local function strip_decoration(list, rules)
  local first, last = 1, #list
  local function has_token(index, token) return first <= last and list[index].token == token end
  local function is_exclamation()
    local follows_result = last > 3 and has_token(last, "!") and has_token(last - 2, "=")
    return follows_result and not (rules.factorials and list[last - 1].token:find("^[0-9]$"))
  end
  while has_token(last, STOP) or has_token(last, STARS) or is_exclamation() do last = last - 1 end
  while has_token(first, STARS) do first = first + 1 end
  if has_token(first, "=") then first = first + 1 end
  if has_token(last, "=") then last = last - 1 end
  return util.slice(list, first, last)
end

local function is_equation_in_brackets(list)
  if not lexer.find_token(list, { "=" }) or CLOSER_OF[list[1].token] ~= list[#list].token then return false end
  local depth = 0
  for index = 1, #list - 1 do
    local token = list[index].token
    depth = depth + (CLOSER_OF[token] and 1 or token:find("[%)%]}]") and -1 or 0)
    if depth == 0 then return false end
  end
  return true
end

local function clean_tokens(answer, rules)
  local word = lexer.find_token(answer, { WORD })
  if word then error(answer_error("unknown", truncate(answer[word].raw))) end
  local list, tokens = strip_decoration(lexer.strip_spaces(answer), rules), {}
  while is_equation_in_brackets(list) do list = strip_decoration(util.slice(list, 2, #list - 1), rules) end
  if not lexer.has_number(list) then error(answer_error("empty")) end
  for index, lexeme in ipairs(list) do
    local token = lexeme.token
    if token == STOP then error(answer_error("unknown", lexeme.raw)) end
    local following = list[index + 1] and list[index + 1].token or "="
    if not (token == STARS and (#tokens == 0 or tokens[#tokens] == "=" or following == "=")) then
      local rule, is_higher_root = HOUSE_RULE_OF[token], lexeme.raw == "\\sqrt" and following == "["
      if token == FORBIDDEN or is_higher_root or (rule and not rules[rule]) then
        error(answer_error("operator", lexeme.raw, parser.format_operators(rules)))
      end
      local face = rules.faces and util.index_of(FACE_LETTERS, lexeme.raw) and string.format("%d", rules.faces)
      tokens[#tokens + 1] = face or token == STARS and "^" or token
    end
  end
  return tokens
end

-- Converts a side to postfix order by the shunting-yard algorithm. `stack` holds operators and open brackets.
function parser.to_postfix(tokens)
  local side, stack, expected = {}, {}, "operand"

  local function pop_operators(min_precedence)
    while #stack > 0 and (PRECEDENCE[stack[#stack]] or 0) >= min_precedence do
      local name = table.remove(stack)
      side[#side + 1] = name == SQRT_CALL and "√" or name
    end
  end

  local function push(symbol)
    stack[#stack + 1] = symbol
    expected = "operand"
  end

  local function close_bracket(bracket)
    pop_operators(1)
    local opener = table.remove(stack) or ""
    if CLOSER_OF[opener] ~= bracket then error(answer_error("brackets")) end
    if opener == "denominator" then side[#side + 1] = "/" end
    if opener ~= "numerator" and stack[#stack] == SQRT_CALL then stack[#stack], side[#side + 1] = nil, "√" end
    expected = opener == "numerator" and "denominator" or "operator"
  end

  for index, token in ipairs(tokens) do
    if expected == "operator" and not util.index_of(INFIX, token) and not token:find("[!%)%]}]") then
      if is_number(token) and is_number(tokens[index - 1]) then error(answer_error("no_operator", truncate(token))) end
      pop_operators(PRECEDENCE["*"]) -- implicit multiplication
      push("*")
    end

    if expected == "numerator" or expected == "denominator" then
      if token ~= "{" then error(answer_error("bad_fraction")) end
      push(expected)
    elseif expected == "operator" and token == "!" then
      side[#side + 1] = token
    elseif expected == "operator" and util.index_of(INFIX, token) then
      pop_operators(PRECEDENCE[token] + (token == "^" and 1 or 0)) -- "^" is right-associative
      push(token)
    elseif expected == "operator" then
      close_bracket(token)
    elseif is_number(token) then
      side[#side + 1] = token
      expected = "operator"
    elseif token == FRACTION then
      expected = "numerator"
    elseif SIGNS[token] or CLOSER_OF[token] or token == "√" or token == SQRT_CALL then
      push(SIGNS[token] or token)
    else
      error(answer_error("no_number", token))
    end
  end

  if expected ~= "operator" then error(answer_error(expected == "operand" and "unfinished" or "bad_fraction")) end
  pop_operators(1)
  if #stack > 0 then error(answer_error("brackets")) end
  return side
end

function parser.split_sides(answer, rules)
  local sides = { {} }
  for _, token in ipairs(clean_tokens(answer, rules)) do
    if token == "=" then sides[#sides + 1] = {} else table.insert(sides[#sides], token) end
  end
  return sides
end

return parser
