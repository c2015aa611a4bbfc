-- Appended to the example's main.lua. It plays with real mouse events, and prints what it sees.

local function press(matches)
  for _, button in ipairs(view.buttons()) do
    if button.action and matches(button) then
      love.event.push("mousepressed", button.x + button.width / 2, button.y + button.height / 2, 1)
      repeat coroutine.yield() until game.message
      return
    end
  end
  error("there is no such button")
end

local function click(...)
  for _, name in ipairs({ ... }) do
    local is_second = game.operator
    press(function(button)
      return (button.label == name or button.subject == name) and not (is_second and button.is_card and button.is_lit)
    end)
  end
end

local function report(name)
  local cards = {}
  for _, card in ipairs(game.cards) do cards[#cards + 1] = card and card.text or nil end
  print(table.concat({ name, table.concat(cards, " "), game.score, game.message }, "|"))
end

local function save_screenshot(name)
  love.graphics.captureScreenshot(function(image)
    local file = assert(io.open(name, "wb"))
    file:write(image:encode("png"):getString())
    file:close()
  end)
  coroutine.yield()
end

local play = coroutine.wrap(function()
  report("dealt")
  click("8", "/", "3")
  report("divided")
  click("Hint")
  report("hinted")
  save_screenshot("hint.png")
  click("8", "+", "3", "Hint")
  report("stuck")
  click("*", "8/3")
  report("missed")
  click("Undo", "Undo")
  report("undone")
  click("3", "-", "8/3", "8", "/", "1/3")
  report("won")
  save_screenshot("won.png")
  click("Next hand")
  report("next")
  click("3", "-", "3", "8", "/", "0")
  report("refused")
  love.event.quit()
  while true do coroutine.yield() end
end)

function love.update()
  game.think()
  play()
end

function love.errorhandler(message)
  io.stderr:write(debug.traceback(message))
  os.exit(1)
end
