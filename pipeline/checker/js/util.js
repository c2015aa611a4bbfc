// The error type of messages.py, and small helpers that the other modules share.

class AnswerError {
  constructor(key, ...details) {
    this.key = key;
    this.details = details;
  }
}

// Calls a function, and returns its result or else the answer error that it raises. Other errors propagate.
function tryCall(action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof AnswerError) return error;
    throw error;
  }
}

const last = (list) => list[list.length - 1];
const lookup = (table, key) => (Object.prototype.hasOwnProperty.call(table, key) ? table[key] : undefined);
const truncate = (text) => (text.length <= MAX_QUOTED ? text : text.slice(0, MAX_QUOTED) + "...");
