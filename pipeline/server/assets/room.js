// Shows a room as the server last described it, and passes on what the player does. The server judges everything.

const ORDER_IN = { lobby: "start", result: "next", over: "rematch" };
const HURRY_SECONDS = 10;

// A tap that was meant for the screen before must not land on a button that changes the game. So the buttons
// of the class "weighty" ignore taps for this long after each change of screen.
const SETTLING_SECONDS = 1.5;

// While the player is in a room, this has its `connection`, `myId`, latest `state`, `board` and `deadline`.
let room = null;

// `onLeft(error)` is called when the player is out of the room again. There is no error if the player chose to leave.
function enterRoom(code, greeting, onLeft) {
  if (room && !room.connection.token) return; // this is a second tap, and the first is still on its way
  room?.connection.end();
  const connection = new RoomConnection(code, greeting, {
    onMessage,
    onLost: () => notify(say("reconnecting"), "neutral"),
    onEnd(error) {
      if (error?.code === "replaced") tabMemory.set("seat", null);
      else if (connection.token) forgetSeat(connection.token);
      room = null;
      onLeft(error?.code === "no_room" && connection.token ? { code: "room_gone" } : error);
    },
  });
  room = { connection, unconfirmed: {} };
  notify(say("connecting"), "neutral");
}

function onMessage(message) {
  if (message.type === "welcome") onWelcome(message);
  else if (message.type === "state") showState(message);
  else if (message.type === "verdict") onVerdict(message);
  else if (message.type === "record") showRecord(message);
  else if (message.type === "error") onError(message);
}

// A tap that came just too late needs no comment, since the next state shows why.
function onError(error) {
  if (["round", "text"].includes(error.field)) delete room.unconfirmed.answer;
  if (error.field === "text") room.board.clearMessage();
  if (error.was_right) byId("too-late").hidden = false;
  else if (error.code !== "wrong_phase") notify(errorText(error));
}

function onWelcome({ code, id, token }) {
  room.myId = id;
  room.seat = { code, token };
  room.isJustBack = true;
  room.recordAskedFor = null;
  setAddress(code);
  byId("room-code").textContent = code;
  byId("code-tiles").replaceChildren(...[...code].map((letter) => element("span", letter)));
  byId("link").value = new URL(`?room=${code}`, location.href);
  byId("local-link").hidden = !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  notify();
}

// Put a room's code into the address bar and the links to other languages, or take it out of them.
function setAddress(code) {
  const address = new URL(location.href);
  if (code) address.searchParams.set("room", code);
  else address.searchParams.delete("room");
  history.replaceState(null, "", address);
  for (const link of document.querySelectorAll("[data-lang]")) {
    address.searchParams.set("lang", link.dataset.lang);
    link.href = address;
  }
}

function showScreen(name) {
  document.body.dataset.screen = name;
  byId("home").hidden = name !== "home";
  byId("room").hidden = byId("room-code").hidden = byId("leave").hidden = name !== "room";
  if (name !== "room") document.body.classList.remove("projector");
}

const playerWith = (id) => room.state.players.find((player) => player.id === id);
const roundKey = (state) => state && `${state.round} ${state.cards} ${state.target}`;

function showState(state) {
  const isNewHand = roundKey(state) !== roundKey(room.state);
  const isNewScreen = isNewHand || state.phase !== room.state.phase;
  if (!room.state) rememberSeat({ ...room.seat, name: state.players.find(({ id }) => id === room.myId).name });
  room.state = state;
  room.deadline = performance.now() + 1000 * state.seconds_left;
  const [{ phase }, me] = [state, playerWith(room.myId)];
  showScreen("room");
  document.body.classList.toggle("projector", me.watching);
  byId("room").dataset.phase = phase;
  byId("lobby").hidden = phase !== "lobby";
  byId("timing").hidden = phase === "lobby" || phase === "over";
  byId("playing").hidden = phase !== "round" || me.watching;
  byId("shown").hidden = phase === "lobby" || !byId("playing").hidden;
  byId("result").hidden = !state.result;
  byId("champion").hidden = phase !== "over";
  if (isNewHand) room.unconfirmed = {};
  if (isNewScreen) beginScreen(state, me);
  if (!byId("playing").hidden) showOwnProgress(me);
  if (room.isJustBack) resend();
  room.isJustBack = false;
  showScores(state, room.myId);
  showWhoGoesOn(state);
  offerRecord(state);
  showClock();
}

function beginScreen(state, me) {
  const game = DATA.games[state.settings.game];
  notify();
  settle();
  byId("round-number").textContent = say("round", { round: state.round, rounds: state.settings.rounds });
  if (state.phase === "lobby") showSettings(state.settings, game);
  else if (state.phase === "round" && !me.watching) dealHand(state, game);
  else showHand(state, game);
  if (state.result) showResult(state);
  scrollTo(0, 0);
}

function settle() {
  document.body.classList.add("settling");
  clearTimeout(settle.timer);
  settle.timer = setTimeout(() => document.body.classList.remove("settling"), SETTLING_SECONDS * 1000);
}

function showSettings({ game: name, level, rounds, seconds, scoring }, game) {
  const length = `${rounds} × ${say("seconds", { count: seconds })}`;
  const parts = [say(`game_${name}`), level !== "any" && say(level), length, say(`scoring_${scoring}`)];
  byId("settings").replaceChildren(...parts.filter(Boolean).map((part) => element("span.badge", part)));
  byId("room-about").textContent = game.about;
}

// The hand, for somebody who is not playing it now.
function showHand({ cards, target }, { faces, hasNegativeCards }) {
  byId("round-winner").textContent = say("make", { target: `${target}` });
  byId("shown").classList.remove("won");
  layOut(byId("shown-cards"), cardViews(cards, "span", faces, hasNegativeCards));
}

// An answer in steps comes as its calculations with commas between them, and is shown a step to a line.
function answerText(answer) {
  return answer.split(", ").map((step) => expressionText(`${step} = ${check.worthOf(step)}`)).join("\n");
}

function showResult(state) {
  const { winner, scorers, answer, solution } = state.result;
  const hasScored = scorers.includes(room.myId);
  const oneWins = hasScored ? "you_win_round" : "wins_round";
  const several = hasScored ? "you_score" : "they_score";
  const phrase = !winner ? "nobody_wins_round" : state.settings.scoring === "first" ? oneWins : several;
  byId("round-winner").textContent = say(phrase, { name: playerWith(winner)?.name ?? "?", count: scorers.length });
  byId("shown").classList.toggle("won", hasScored);
  byId("champion").textContent = championText(state, room.myId);
  byId("too-late").hidden = true;
  byId("winning").hidden = !answer || answer === solution;
  byId("winning-answer").textContent = answer ? answerText(answer) : "";
  byId("solution").textContent = expressionText(`${solution} = ${state.target}`);
}

// The host gets the button that starts, goes on or starts again. The others are told whom they are waiting for.
function showWhoGoesOn({ phase, host, players }) {
  const order = ORDER_IN[phase];
  const lacksPlayers = order && order !== "next" && players.filter(({ connected }) => connected).length < 2;
  byId("go-on").hidden = !order || host !== room.myId;
  byId("go-on").disabled = lacksPlayers;
  byId("go-on").textContent = order ? say(order) : "";
  const wait = lacksPlayers ? "wait_for_players" : host !== room.myId && `wait_for_${order}`;
  byId("waiting").textContent = wait in DATA.words ? say(wait, { name: playerWith(host).name }) : "";
}

function showClock() {
  if (!room?.state || room.state.seconds_left === null) return;
  const left = Math.max(room.deadline - performance.now(), 0) / 1000;
  const [whole, isPlaying] = [Math.ceil(left), room.state.phase === "round"];
  const minutesAndSeconds = `${Math.floor(whole / 60)}:${`${whole % 60}`.padStart(2, "0")}`;
  byId("clock").textContent = isPlaying ? minutesAndSeconds : say("next_in", { count: whole });
  byId("timing").classList.toggle("hurry", isPlaying && left <= Math.min(HURRY_SECONDS, room.state.settings.seconds / 3));
  byId("fuse").style.setProperty("--left", isPlaying ? left / room.state.settings.seconds : 0);
}

// A page without TLS has no `navigator.clipboard`, and that is usual on a home or school network.
async function copyLink() {
  byId("link").select();
  const write = navigator.clipboard?.writeText(byId("link").value).then(() => true, () => false);
  if (!(await write) && !document.execCommand("copy")) return;
  byId("copy").textContent = say("copied");
  setTimeout(() => (byId("copy").textContent = say("copy")), 2000);
}

setInterval(showClock, 200);
byId("copy").addEventListener("click", copyLink);
byId("go-on").addEventListener("click", () => room.connection.send({ type: ORDER_IN[room.state.phase] }));
byId("leave").addEventListener("click", () => {
  const { phase, host } = room.state;
  const isLive = phase === "round" || phase === "result";
  if ((isLive || (phase === "over" && host === room.myId)) && !confirm(say(isLive ? "sure_to_leave" : "sure_to_lose_record"))) return;
  room.connection.send({ type: "leave" });
  room.connection.end();
});
