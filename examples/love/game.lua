-- The state of the game, and what a player can do. The library deals, judges and hints.
local answers = require "answers"

local POINTS, HINT_COST = 10, 3
local STEPS_PER_FRAME = 300

local game = { score = 0, rules = answers.rules, coverage = answers.coverage }
local deal, earlier, hint_search

-- A card holds a fraction in lowest terms.
local function new_card(top, bottom)
  local common, rest = top, bottom
  while rest ~= 0 do common, rest = rest, common % rest end
  top, bottom = top / common, bottom / common
  return { top = top, bottom = bottom, text = string.format(bottom == 1 and "%d" or "%d/%d", top, bottom) }
end

local function result_of(x, operator, y)
  if operator == "+" then return new_card(x.top * y.bottom + y.top * x.bottom, x.bottom * y.bottom) end
  if operator == "-" then return new_card(x.top * y.bottom - y.top * x.bottom, x.bottom * y.bottom) end
  if operator == "*" then return new_card(x.top * y.top, x.bottom * y.bottom) end
  if y.top == 0 then return y end -- the library refuses this step, whatever its result
  return new_card(x.top * y.bottom, x.bottom * y.top)
end

-- Each change to the table drops the choice in progress, and any hint that is still being sought.
local function set_table(cards, steps)
  game.cards, game.steps, game.picked, game.operator, hint_search = cards, steps, nil, nil, nil
  game.message = "Pick a card, an operator, and another card."
end

local function combine(first, second)
  local x, y = game.cards[first], game.cards[second]
  local result = result_of(x, game.operator, y)
  local cards, steps = { unpack(game.cards) }, { unpack(game.steps) }
  cards[first], cards[second] = false, result
  -- The brackets tell a division, (8) / (3), from a card, (8/3).
  table.insert(steps, string.format("(%s) %s (%s) = %s", x.text, game.operator, y.text, result.text))
  local can_search, message, reason = answers.search(game.puzzle.cards, game.puzzle.target, steps)
  if not can_search and reason ~= "cannot_tell" then
    game.message = message
    return
  end
  table.insert(earlier, { game.cards, game.steps })
  set_table(cards, steps)
  game.picked = second
end

-- The picked card is offered as the result. Under some rules it wins even with other cards on the table.
local function judge()
  local result = game.cards[game.picked].text
  local answer = table.concat(game.steps, "\n") .. "\n" .. result .. " = " .. result
  local verdict = answers.check(answer, game.puzzle.cards, game.puzzle.target)
  if verdict.ok then game.won, game.score = true, game.score + game.points end
  if verdict.ok or #game.steps == #game.puzzle.cards - 1 then game.message = verdict.message end
end

function game.pick(place)
  if game.operator and place ~= game.picked then
    combine(game.picked, place)
  else
    game.picked, game.operator = place, nil
  end
  judge()
end

function game.choose(operator)
  game.operator = operator
end

function game.undo()
  set_table(unpack(table.remove(earlier)))
end

local function give_hint(message)
  hint_search, game.points, game.message = nil, math.max(game.points - HINT_COST, 1), message
end

-- Where the solver cannot tell, as under most house rules, the hint is the stored solution.
function game.ask_for_hint()
  hint_search, game.message = answers.search(game.puzzle.cards, game.puzzle.target, game.steps), nil
  if not hint_search then give_hint("From the start, one solution is " .. game.puzzle.solution) end
end

-- A hint is sought a little in each frame, so that even six cards freeze nothing.
function game.think()
  local hint = hint_search and hint_search(STEPS_PER_FRAME)
  if hint then give_hint(hint.step and "Try " .. hint.step or "There is no way on from here. Undo a step.") end
end

-- The only buttons are + - * /, so the solution must have no power, factorial, root, sign or joined cards.
local function is_playable(puzzle)
  local spare = {}
  for _, card in ipairs(puzzle.cards) do spare[card] = (spare[card] or 0) + 1 end
  local function take(number)
    local card = tonumber(number)
    spare[card] = (spare[card] or 0) - 1
    return spare[card] >= 0 and "c" or "?"
  end
  local shape = ("(" .. puzzle.solution .. ")"):gsub("%((%-%d+)%)", take):gsub("%d+", take)
  return not shape:find("[^-+*/()c]") and not shape:find("%(%-")
end

local function next_playable()
  for puzzle in deal do
    if is_playable(puzzle) then return puzzle end
  end
end

function game.next_hand()
  game.puzzle = deal and next_playable()
  if not game.puzzle then -- this is the first hand, or they have all been dealt
    deal = answers.dealer({ seed = game.seed, random = love.math.random })
    game.puzzle = assert(next_playable(), "no hand of this library can be solved with + - * / alone")
  end
  local cards = {}
  for place, value in ipairs(game.puzzle.cards) do cards[place] = new_card(value, 1) end
  earlier, game.points, game.won = {}, POINTS, false
  set_table(cards, {})
end

function game.start(seed)
  game.seed = seed
  game.next_hand()
end

return game
