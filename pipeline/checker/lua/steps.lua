-- Follows an answer that is written in steps. This follows steps.py.
local steps = {}
local fault, is_number, position, filtered, slice = atoms.fault, atoms.is_number, atoms.position, atoms.filtered, atoms.slice

local function is_a_remark(working, at)
  local function token_at(place) return working[place] and working[place].token or STOP end
  local function written_at(place) return working[place] and working[place].written end
  if token_at(at) == "(" and token_at(at + 1) == WORD then return true end
  local before, last = written_at(at - 1) == " " and at - 2 or at - 1, at + 1
  while is_number(token_at(last)) or position(AMONG_NUMBERS, written_at(last)) do last = last + 1 end
  local after = last + 1
  while written_at(after) == " " do after = after + 1 end
  local goes_on = position(CALCULATING, token_at(after)) or token_at(after) == "=" or position(CLOSING, token_at(after))
  return is_number(token_at(before)) and position(CLOSING, token_at(last)) and not goes_on
end

local function depth_after(step)
  local depth = 0
  for _, atom in ipairs(step) do depth = depth + (atom.token == "[" and 1 or atom.token == "]" and -1 or 0) end
  return depth
end

local function out_of_their_list(list)
  if #list < 2 or depth_after(list[1]) ~= 1 or depth_after(list[#list]) ~= -1 then return list end
  list[1] = slice(list[1], atoms.find(list[1], { "[" }) + 1)
  repeat until table.remove(list[#list]).token == "]"
  return list
end

local function without_notes(working)
  local depth = 0 -- of the brackets within a note
  return filtered(working, function(atom, at)
    local opens_a_remark = position(OPENERS, atom.token) and is_a_remark(working, at)
    local in_note = atom.written ~= "\n" and (depth > 0 or opens_a_remark or position(NOTE_STARTS, atom.written))
    if in_note and depth == 0 and not opens_a_remark then depth = #working end
    depth = in_note and depth + (position(OPENERS, atom.token) and 1 or position(CLOSING, atom.token) and -1 or 0) or 0
    return not in_note
  end)
end

local function without_bullet(clause)
  local shape = ""
  for _, atom in ipairs(slice(clause, 1, 5)) do
    shape = shape .. (is_number(atom.token) and "n" or atom.token == SPACE and " " or atom.token:sub(1, 1))
  end
  local bullet = filtered(BULLETS, function(each) return shape:sub(1, #each) == each end)[1] or ""
  return slice(clause, #(bullet:gsub("n$", "")) + 1)
end

local function starts_afresh(clause, atom)
  local after_a_gap = #clause > 2 and clause[#clause].token == SPACE and is_number(clause[#clause - 1].token)
  return after_a_gap and is_number(atom.written) and atoms.find(clause, { "=" })
end

function steps.steps_in(working)
  local clauses, found = { {} }, {}
  for _, atom in ipairs(without_notes(working)) do
    if atom.token == STOP or position(STEP_ENDS, atom.written) then
      clauses[#clauses + 1] = {}
    elseif starts_afresh(clauses[#clauses], atom) then
      clauses[#clauses + 1] = { atom }
    elseif clauses[#clauses][1] or atom.token ~= SPACE then
      table.insert(clauses[#clauses], atom)
    end
  end
  for _, clause in ipairs(clauses) do
    if finding.calculates(clause) or atoms.find(clause, { "=" }) then
      local step = without_bullet(clause)
      local calculation = finding.calculation_in(step)
      found[#found + 1] = calculation[1] and calculation or step
    end
  end
  return out_of_their_list(found)
end

local function table_after(left, claims, before, rules)
  local side = reading.postfix(left)
  local wrong, rest, missing = valuing.operator_fault(side, rules), tables.without(before, side)
  if wrong then error(wrong) end
  if missing then error(fault("not_on_table", atoms.clipped(missing), table.concat(before.numbers, " "))) end
  local value = valuing.legal_value(side, rules)
  if #claims == 0 then error(fault("no_result", value)) end
  for _, claim in ipairs(claims) do
    if valuing.worth(reading.postfix(claim)) ~= value then
      error(fault(#claims > 1 and claim[1] == value and "chain" or "wrong_result", value))
    end
  end
  return { numbers = atoms.with(rest.numbers, value), joinable = rest.joinable }
end

local function tables_after_step(step, possible, rules)
  local claims = reading.sides_of(step, rules)
  local left = table.remove(claims, #claims[1] == 1 and claims[2] and #claims[2] > 1 and 2 or 1)
  local after, seen, faults = {}, {}, {}
  for _, before in ipairs(possible) do
    for _, tokens in ipairs(tables.readings(left, before, true, math.floor(MOST_READINGS / #possible))) do
      local outcome = atoms.attempt(table_after, tokens, claims, before, rules)
      local key = outcome.numbers and table.concat(outcome.numbers, " ") .. ";" .. table.concat(outcome.joinable)
      if not key then
        faults[#faults + 1] = outcome
      elseif not seen[key] then
        after[#after + 1], seen[key] = outcome, true
      end
    end
  end
  if after[1] then return slice(after, 1, MOST_READINGS) end
  return filtered(faults, function(each) return each.finding ~= "not_on_table" end)[1] or faults[1]
end

-- The numbers of each table that some steps can leave.
function steps.tables_after(list, hand, rules)
  local possible = { tables.of(hand, rules) }
  for number, step in ipairs(list) do
    possible = atoms.attempt(tables_after_step, step, possible, rules)
    if possible.finding then
      possible.step = number
      error(possible)
    end
  end
  for place, each in ipairs(possible) do possible[place] = each.numbers end
  return possible
end

return steps
