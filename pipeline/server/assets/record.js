// The host's table of the last finished game. It stays closed until it is asked for, as a class may be looking.

const OUTCOME_SIGNS = { solved: "✓", wrong: "✗", passed: "–", silent: "·" };

function offerRecord({ host, games_finished: finished }) {
  const isOffered = host === room.myId && finished > 0;
  byId("record").hidden = !isOffered || room.recordShown !== finished;
  if (!isOffered || [room.recordShown, room.recordAskedFor].includes(finished)) return;
  room.recordAskedFor = finished;
  room.connection.send({ type: "record" }, PATIENCE.usual);
}

function showRecord({ game, players, rounds, xlsx }) {
  const heads = rounds.map(({ cards, target }) => element("th", `${cards.join(" ")} → ${target}`));
  const rows = players.map(({ id, name, score }) => {
    const cells = rounds.map(({ efforts }) => effortView(efforts.find((effort) => effort.id === id)));
    return element("tr", element("th", element("bdi", name)), element("td", element("b", score)), ...cells);
  });
  const head = element("tr", element("th", say("name")), element("th", say("points")), ...heads);
  byId("record-table").replaceChildren(element("thead", head), element("tbody", ...rows));

  const bytes = Uint8Array.from(atob(xlsx), (character) => character.charCodeAt(0));
  URL.revokeObjectURL(byId("save").href);
  byId("save").href = URL.createObjectURL(new Blob([bytes], { type: byId("save").type }));
  byId("save").download = `${room.seat.code}-${game}.xlsx`;
  room.recordShown = game;
  byId("record").hidden = false;
}

function effortView(effort) {
  if (!effort) return element("td");
  const { outcome, seconds, answer } = effort;
  const words = outcome === "solved" ? say("seconds", { count: seconds }) : say(outcome);
  return element(`td.${outcome}`, `${OUTCOME_SIGNS[outcome]} ${words}`, element("small", answer ?? ""));
}
