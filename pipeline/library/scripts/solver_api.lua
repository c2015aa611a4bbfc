-- Adds `search`, `solve`, `hint` and `check`, which take any hand and use the library's rules.

function library.search(cards, target, steps, lang)
  return search(parse_cards(cards), card_value(target or DEFAULT_TARGET), library.rules, steps, lang or library.lang)
end

local SEARCH_OPTIONS = { max_steps = true, lang = true, server = true, timeout = true }

-- Search within `options.max_steps`. Return the result, or nil, a message and a reason.
local function search_locally(cards, target, steps, options)
  local advance, message, reason = library.search(cards, target, steps, options.lang)
  if not advance then return nil, message, reason end
  local found = advance(options.max_steps)
  if not found then return nil, "gave up: the search needs more steps than max_steps allows", "gave_up" end
  return found
end

-- Search locally. If that is undecided and the options name a server, return the result of `ask_server`.
local function search_with_fallback(cards, target, steps, options, ask_server)
  options = options or {}
  if type(options) ~= "table" then error("give the options as a table, such as { max_steps = 1000 }", 0) end
  for name in pairs(options) do
    if not SEARCH_OPTIONS[name] then
      error(tostring(name) .. " is not an option of solve and hint, which take max_steps, lang, server, timeout", 0)
    end
  end
  server_client.check_options(options)
  local found, message, reason = search_locally(cards, target, steps, options)
  local is_undecided = reason == "gave_up" or reason == "cannot_tell"
  if not (is_undecided and options.server) then return found, message, reason end
  local reply, err = ask_server(parse_cards(cards), card_value(target or DEFAULT_TARGET), steps, options)
  if not reply then return nil, "can't tell: " .. err, "cannot_tell" end
  return reply
end

function library.solve(cards, target, options)
  local stored = library.lookup(cards, target)
  if stored then return { stored[1] } end
  local found, message, reason = search_with_fallback(cards, target, nil, options, server_client.solution)
  if not found then return nil, message, reason end
  return { found.solution }
end

function library.hint(cards, target, steps, options)
  local found, message, reason = search_with_fallback(cards, target, steps, options, server_client.hint)
  if not found then return nil, message, reason end
  return { possible = found.possible, step = found.step, left = found.left }
end

function library.check(text, cards, target, lang)
  local function is_solvable()
    local solutions = library.solve(cards, target)
    return solutions and #solutions > 0
  end
  local hand, goal = parse_cards(cards), card_value(target or DEFAULT_TARGET)
  return check(text, hand, goal, library.rules, lang or library.lang, is_solvable)
end
