-- Tracks the numbers that an answer may still use, and matches its tokens to them. A port of table_state.py.
local table_state = {}
local is_number = lexer.is_number
local index_of, filter, slice, appended = util.index_of, util.filter, util.slice, util.appended

local function count_of(item, list)
  return #filter(list, function(each) return each == item end)
end

function table_state.initial_table(hand, rules)
  return { numbers = hand, joinable = filter(hand, function(card) return rules.joins and #card == 1 end) }
end

-- Returns the table without the numbers that a side uses, or else nil and the first number that it lacks.
function table_state.take(state, side)
  local numbers, joinable = filter(state.numbers), filter(state.joinable)
  for _, number in ipairs(filter(side, is_number)) do
    local is_joined = not index_of(numbers, number)
    for taken in number:gmatch(is_joined and "." or ".+") do
      if is_joined and not index_of(joinable, taken) then return nil, number end
      table.remove(numbers, index_of(numbers, taken))
      if is_joined or count_of(taken, joinable) > count_of(taken, numbers) then
        table.remove(joinable, index_of(joinable, taken))
      end
    end
  end
  return { numbers = numbers, joinable = joinable }
end

-- Returns the number that the tokens from `start` to `last` spell in the given form, or nil.
local function match_number(tokens, start, last, form, in_step)
  local signed, is_bare_fraction, before = tokens[start] == "-", table.concat(form) == "n/n", tokens[start - 1]
  for index, wanted in ipairs(form) do
    local token = tokens[last - #form + index] or ""
    if wanted ~= (is_number(token) and "n" or token) then return nil end
  end
  if (signed or is_bare_fraction) and index_of({ "^", "!" }, tokens[last + 1]) then return nil end
  if is_bare_fraction and index_of(TIGHT_OPERATORS, before) and not (in_step and before == "/") then return nil end
  local spelled = slice(tokens, start, last)
  local value, parts = evaluation.try_evaluate(parser.to_postfix(spelled)), filter(spelled, is_number)
  if not value then return nil end
  return (#parts == 1 or table.concat(parts, "/") == value:match("[^-]+") or (in_step and value:find("/"))) and value
end

function table_state.interpretations(tokens, state, rules, in_step, limit)
  if not table.concat(state.numbers):find("[-/]") and not table.concat(tokens):find("%.") then return { tokens } end
  if #filter(tokens, is_number) > 2 * #state.numbers then return { tokens } end
  local found, pending = {}, { { tokens = {}, index = 1 } }
  while #pending > 0 and #found < (limit or MAX_INTERPRETATIONS) do
    local prefix = table.remove(pending)
    local index, signed = prefix.index, tokens[prefix.index] == "-"
    if index > #tokens then
      found[#found + 1] = prefix.tokens
    else
      local as_written = #pending + 1
      pending[as_written] = { tokens = appended(prefix.tokens, tokens[index]), index = index + 1 }
      local follows_operand = signed and (tokens[index - 1] or ""):find("[0-9!%)%]}]$")
      local forms = signed and NUMBER_FORMS or slice(NUMBER_FORMS, 1, 3)
      if follows_operand and not parser.is_allowed({ name = "+" }, rules) then forms = {} end
      for _, form in ipairs(forms) do
        local last = index + #form - (signed and 0 or 1)
        local number = match_number(tokens, index, last, form, in_step)
        if number and number ~= tokens[index] and count_of(number, prefix.tokens) < count_of(number, state.numbers) then
          local before = follows_operand and appended(prefix.tokens, "+") or prefix.tokens
          local may_subtract = follows_operand and index_of(state.numbers, number:sub(2))
          table.insert(pending, may_subtract and as_written or #pending + 1, { tokens = appended(before, number), index = last + 1 })
        end
      end
    end
  end
  return found
end

return table_state
