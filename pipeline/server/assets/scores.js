// The list of players and their scores. Names are always inserted as text, never as HTML.

const HUE_STEP = 137.5; // the golden angle, in degrees, which keeps any number of hues well apart
const MAX_PLAYERS_IN_ONE_COLUMN = 10;
const MAX_NAMED_WINNERS = 3; // in a tie

function showScores(state, myId) {
  const ranked = state.players.filter(({ watching }) => !watching).sort((a, b) => b.score - a.score || a.id - b.id);
  byId("scores").replaceChildren(...ranked.map((player) => playerView(player, state, myId)));
  byId("head-count").textContent = ranked.length;
  byId("room").classList.toggle("crowded", ranked.length > MAX_PLAYERS_IN_ONE_COLUMN);
}

function playerView(player, state, myId) {
  const isMe = player.id === myId;
  const marks = { you: isMe, host: player.id === state.host, away: !player.connected, passed: player.passed && state.phase === "round" };
  const notes = Object.keys(marks).filter((key) => marks[key]).map((key) => say(key));

  const avatar = element("span.avatar", [...player.name][0].toUpperCase());
  avatar.style.setProperty("--hue", (20 + player.id * HUE_STEP) % 360);
  avatar.setAttribute("aria-hidden", "true");
  const view = element("li", avatar, element("span.player", element("bdi.name", player.name), element("small", notes.join(" · "))));
  if (player.solved) view.append(element("span.badge", "+1"));
  if (state.phase !== "lobby") view.append(element("b.score", player.score));
  if (state.host === myId && player.id > myId) view.append(removeButton(player));
  view.classList.toggle("solved", player.solved);
  view.classList.toggle("me", isMe);
  view.classList.toggle("away", !player.connected);
  return view;
}

// The list reorders as the scores change, so the confirmation names the player to be removed.
function removeButton({ id, name }) {
  const button = element("button.quiet.remove.guarded", "×");
  button.title = say("remove", { name });
  button.setAttribute("aria-label", button.title);
  button.addEventListener("click", () => {
    if (confirm(say("sure_to_remove", { name }))) room.connection.send({ type: "remove", id });
  });
  return button;
}

// Return the text that announces the winner of a finished game.
function championText({ players }, myId) {
  const best = Math.max(...players.map(({ score }) => score));
  const leaders = players.filter(({ score }) => score === best);
  if (best === 0) return say("nobody_wins");
  if (leaders.length > MAX_NAMED_WINNERS) return say("many_tie", { count: leaders.length });
  if (leaders.length > 1) return say("tie", { names: leaders.map(({ name }) => name).join(say("comma")) });
  return leaders[0].id === myId ? say("you_win") : say("wins", { name: leaders[0].name });
}
