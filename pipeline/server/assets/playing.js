// The player's board in a round. An answer or a pass is kept until the server confirms it, and is sent again
// after a lost connection. The server counts it only once.

const LONGEST_ANSWER = 1000;

function makeBoard({ game }, { rules, faces, hasNegativeCards }) {
  byId("playing").replaceChildren(byId(`board-${game}`).content.cloneNode(true));
  const board = new Board(byId("playing").firstElementChild, {
    ...{ rules, lang: DATA.lang, faces, hasNegativeCards, say },
    onAnswer(text) {
      board.tell("neutral", say("sending"));
      sendForRound({ type: "answer", text: text.slice(0, LONGEST_ANSWER + 1) });
    },
    onChange: () => tabMemory.set("draft", { round: roundKey(room.state), text: board.box.value }),
  });
  board.part("pass").addEventListener("click", () => {
    board.tell("neutral", say("has_passed"));
    sendForRound({ type: "pass" });
  });
  return board;
}

// What was typed for this hand before a reload is put back.
function dealHand(state, game) {
  const draft = tabMemory.get("draft");
  room.board ??= makeBoard(state.settings, game);
  room.board.deal(state.cards, state.target);
  if (draft?.round === roundKey(state)) room.board.type(draft.text);
  room.board.focus();
}

function showOwnProgress({ passed, solved }) {
  if (passed) delete room.unconfirmed.pass;
  room.board.part("pass").disabled = passed || solved;
  room.board.part("check").disabled = solved;
  if (solved && !room.board.root.querySelector('.message[data-tone="good"]:not(:empty)')) room.board.tell("good", say("has_scored"));
}

function sendForRound(message) {
  room.unconfirmed[message.type] = { ...message, round: room.state.round };
  room.connection.send(room.unconfirmed[message.type]);
}

// The connection may only be slow, so this time it gets longer to reply.
function resend() {
  for (const message of Object.values(room.unconfirmed)) room.connection.send(message, PATIENCE.usual);
}

function onVerdict({ ok, message }) {
  delete room.unconfirmed.answer;
  room.board.tell(ok ? "good" : "bad", ok ? say("has_scored") : message);
}
