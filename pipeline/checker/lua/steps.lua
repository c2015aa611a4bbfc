-- Validates an answer that is written in steps. A port of steps.py.
local steps = {}
local answer_error, index_of, filter, slice = util.answer_error, util.index_of, util.filter, util.slice
local is_number = lexer.is_number

local function is_bracketed_note(lexemes, index)
  local function token_at(i) return lexemes[i] and lexemes[i].token or STOP end
  local function raw_at(i) return lexemes[i] and lexemes[i].raw end
  if token_at(index) == "(" and token_at(index + 1) == WORD then return true end
  local before, last = raw_at(index - 1) == " " and index - 2 or index - 1, index + 1
  while is_number(token_at(last)) or index_of(NOTE_PUNCTUATION, raw_at(last)) do last = last + 1 end
  local after = last + 1
  while raw_at(after) == " " do after = after + 1 end
  local following = token_at(after)
  local is_continued = index_of(CALCULATION_TOKENS, following) or following == "=" or index_of(CLOSE_BRACKETS, following)
  return is_number(token_at(before)) and index_of(CLOSE_BRACKETS, token_at(last)) and not is_continued
end

local function bracket_balance(step)
  local depth = 0
  for _, lexeme in ipairs(step) do depth = depth + (lexeme.token == "[" and 1 or lexeme.token == "]" and -1 or 0) end
  return depth
end

local function strip_list_brackets(list)
  if #list < 2 or bracket_balance(list[1]) ~= 1 or bracket_balance(list[#list]) ~= -1 then return list end
  list[1] = slice(list[1], lexer.find_token(list[1], { "[" }) + 1)
  repeat until table.remove(list[#list]).token == "]"
  return list
end

local function strip_notes(lexemes)
  local kept, depth = {}, 0 -- the bracket depth inside a note
  for index, lexeme in ipairs(lexemes) do
    local opens_note = index_of(OPEN_BRACKETS, lexeme.token) and is_bracketed_note(lexemes, index)
    local in_note = lexeme.raw ~= "\n" and (depth > 0 or opens_note or index_of(NOTE_STARTS, lexeme.raw))
    if in_note and depth == 0 and not opens_note then depth = #lexemes end
    local change = index_of(OPEN_BRACKETS, lexeme.token) and 1 or index_of(CLOSE_BRACKETS, lexeme.token) and -1 or 0
    depth = in_note and depth + change or 0
    if depth == 0 then kept[#kept + 1] = in_note and { token = SPACE, raw = " " } or lexeme end
  end
  return kept
end

local function strip_bullet(clause)
  local shape = ""
  for _, lexeme in ipairs(slice(clause, 1, 5)) do
    shape = shape .. (is_number(lexeme.token) and "n" or lexeme.token == SPACE and " " or lexeme.token:sub(1, 1))
  end
  local bullet = filter(BULLETS, function(each) return shape:sub(1, #each) == each end)[1] or ""
  return slice(clause, #(bullet:gsub("n$", "")) + 1)
end

local function ends_with_result(clause)
  local last = #clause
  while clause[last] and clause[last].token == SPACE do last = last - 1 end
  return last < #clause and is_number(clause[last].token) and lexer.find_token(clause, { "=" })
end

local function starts_calculation(lexemes, index)
  local token, follows_space = lexemes[index].token, lexemes[index - 1].raw == " "
  if token ~= "(" or not follows_space then return is_number(token) or (follows_space and index_of(ROOT_TOKENS, token)) end
  local ahead = filter(slice(lexemes, index), function(lexeme) return lexeme.raw ~= " " end)
  local closing = lexer.find_token(ahead, { ")" })
  local after = closing and ahead[closing + 1]
  return after and (index_of(CALCULATION_TOKENS, after.token) or is_number(after.token))
end

function steps.split_steps(lexemes)
  local clauses, found, kept = { {} }, {}, strip_notes(lexemes)
  for index, lexeme in ipairs(kept) do
    if lexeme.token == STOP or index_of(STEP_SEPARATORS, lexeme.raw) then
      clauses[#clauses + 1] = {}
    elseif ends_with_result(clauses[#clauses]) and starts_calculation(kept, index) then
      clauses[#clauses + 1] = { lexeme }
    elseif clauses[#clauses][1] or lexeme.token ~= SPACE then
      table.insert(clauses[#clauses], lexeme)
    end
  end
  for _, clause in ipairs(clauses) do
    if extraction.is_calculation(clause) or lexer.find_token(clause, { "=" }) then
      local step = strip_bullet(clause)
      local calculation = extraction.find_calculation(step)
      found[#found + 1] = calculation[1] and calculation or step
    end
  end
  return strip_list_brackets(found)
end

local function is_next_step(claim, state)
  local _, missing = table_state.take(state, claim)
  return index_of(claim, state.numbers[#state.numbers]) and #filter(claim, is_number) > 1 and not missing
end

local function apply_interpretation(left, claims, before, rules)
  local side = parser.to_postfix(left)
  local err, rest, missing = evaluation.find_operator_error(side, rules), table_state.take(before, side)
  if err then error(err) end
  if missing then
    local key = index_of(before.numbers, missing) and "too_few_on_table" or "not_on_table"
    error(answer_error(key, util.truncate(missing), table.concat(before.numbers, " ")))
  end
  local value = evaluation.evaluate_under_rules(side, rules)
  if #claims == 0 then error(answer_error("no_result", value)) end
  local reached = { numbers = util.appended(rest.numbers, value), joinable = rest.joinable }
  for _, claim in ipairs(claims) do
    if evaluation.try_evaluate(parser.to_postfix(claim)) ~= value then
      local is_chain = (#claims > 1 and claim[1] == value) or is_next_step(claim, reached)
      error(answer_error(is_chain and "chain" or "wrong_result", value))
    end
  end
  return reached
end

local function left_interpretations(left, step_number, before, rules, limit)
  local found = {}
  local may_be_bullet = table.concat(slice(left, 1, 3), " ") == "( " .. step_number .. " )" and left[4]
  if may_be_bullet and (is_number(left[4]) or left[4] == "(" or index_of(ROOT_TOKENS, left[4])) then
    found = table_state.interpretations(slice(left, 4), before, rules, true, limit)
  end
  for _, tokens in ipairs(table_state.interpretations(left, before, rules, true, limit)) do found[#found + 1] = tokens end
  return found
end

local function apply_step(step, number, states, rules)
  local claims = parser.split_sides(step, rules)
  local left = table.remove(claims, #claims[1] == 1 and claims[2] and #claims[2] > 1 and 2 or 1)
  local after, seen, errors = {}, {}, {}
  local limit = math.floor(MAX_INTERPRETATIONS / #states)
  for _, before in ipairs(states) do
    for _, tokens in ipairs(left_interpretations(left, number, before, rules, limit)) do
      local outcome = util.try_call(apply_interpretation, tokens, claims, before, rules)
      local key = outcome.numbers and table.concat(outcome.numbers, " ") .. ";" .. table.concat(outcome.joinable)
      if not key then
        errors[#errors + 1] = outcome
      elseif not seen[key] then
        after[#after + 1], seen[key] = outcome, true
      end
    end
  end
  if after[1] then return slice(after, 1, MAX_INTERPRETATIONS) end
  return filter(errors, function(each) return not each.key:find("_on_table$") end)[1] or errors[1]
end

-- Returns the numbers of every table state that the steps can leave.
function steps.apply_steps(list, hand, rules)
  local states = { table_state.initial_table(hand, rules) }
  for number, step in ipairs(list) do
    states = util.try_call(apply_step, step, number, states, rules)
    if states.key then
      states.step = number
      error(states)
    end
  end
  for index, each in ipairs(states) do states[index] = each.numbers end
  return states
end

return steps
