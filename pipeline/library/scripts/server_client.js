// Asks a census24 server, through `fetch`, about a puzzle that the library's own solver could not decide.
// Any failure gives null, which means "can't tell". docs/server.md describes the routes.

const DEFAULT_TIMEOUT_SECONDS = 5;

function checkServerOptions({ server, timeout }) {
  if (server != null && (typeof server !== "string" || !/^https?:\/\/[^/]/.test(server))) {
    throw new RangeError(`${server} is not a server's address: give one such as "http://localhost:8024"`);
  }
  if (timeout != null && !(typeof timeout === "number" && timeout > 0 && timeout < Infinity)) {
    throw new RangeError(`${timeout} is not a timeout: give a number of seconds above 0`);
  }
}

// A rule that is off may be false, null or left out.
function matchesLibraryRules(rules) {
  const names = Object.keys({ ...rules, ...library.rules });
  return names.every((name) => (rules[name] || false) === (library.rules[name] || false));
}

// Send a request and return the parsed reply, or null if it fails, times out or is for different rules.
async function requestJson({ server, timeout }, path, body) {
  const controller = new AbortController();
  const milliseconds = Math.min(1000 * (timeout ?? DEFAULT_TIMEOUT_SECONDS), 2 ** 31 - 1);
  const timer = setTimeout(() => controller.abort(), milliseconds);
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    const response = await fetch(server.replace(/\/+$/, "") + path, { ...post, signal: controller.signal });
    const reply = await response.json();
    return response.ok && matchesLibraryRules(reply.rules) ? reply : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

// These return only the search fields that their callers need. The local checker verifies a solution or a step.

async function requestSolution(hand, goal, steps, options) {
  const reply = await requestJson(options, `/api/solve?cards=${hand.join("%20")}&target=${goal}`);
  if (reply?.solvable === false) return { possible: false };
  const isCorrect = typeof reply?.solution === "string" && check(reply.solution, hand, goal, library.rules).ok;
  return isCorrect ? { possible: true, solution: reply.solution } : null;
}

async function requestHint(hand, goal, steps, options) {
  const text = [steps ?? []].flat().join("\n");
  const reply = await requestJson(options, "/api/hint", { cards: hand, target: goal, steps: text });
  if (!Array.isArray(reply?.left)) return null;
  if (reply.possible === false) return { possible: false, step: null, left: reply.left };
  const isLegal = typeof reply.step === "string" && check.replaySteps(`${text}\n${reply.step}`, hand, library.rules).tables;
  return isLegal ? { possible: true, step: reply.step, left: reply.left } : null;
}
