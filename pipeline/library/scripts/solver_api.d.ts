/** A player's steps so far, such as "8/3 = 8/3". */
export type Steps = readonly string[] | string | null;

export interface Verdict {
  ok: boolean;
  reason: string;
  message: string;
}

export interface Hint {
  /** Whether the target can still be made. */
  possible: boolean;
  /** The next step. It is null if the target cannot be made, or if the answer is complete. */
  step: string | null;
  /** The remaining numbers, ascending. A fraction is text, such as "8/3". */
  left: (number | string)[];
}

export interface Finding extends Hint {
  /** An expression that makes the target from `left`. It is null whenever `step` is. */
  solution: string | null;
}

export interface SolveOptions {
  /** The number of steps after which the search gives up. The default is no limit. */
  max_steps?: number;
  /** The language of the message about a step that is not legal. */
  lang?: Lang;
}

export interface ServerOptions extends SolveOptions {
  /** A census24 server to ask if the search gives up or cannot tell, such as "http://localhost:8024". */
  server: string;
  /** The seconds to wait for it. The default is 5. */
  timeout?: number;
}

/** Judges an answer, an answer in steps, or a claim that there is no solution. */
export function check(text: string, cards: Cards, target?: Card, lang?: Lang): Verdict;

/** Falls back to a server. Resolves to null if the server is down, is too slow or has different rules. */
export function solve(cards: Cards, target: Card | undefined, options: ServerOptions): Promise<string[] | null>;
/** One solution, or an empty list if there is none. It is null if the solver gave up or cannot tell. */
export function solve(cards: Cards, target?: Card, options?: SolveOptions): string[] | null;

/** Falls back to a server, as `solve` does. A step that is not legal rejects the promise. */
export function hint(
  cards: Cards, target: Card | undefined, steps: Steps | undefined, options: ServerOptions,
): Promise<Hint | null>;
/** The next step, or null if the solver gave up or cannot tell. A step that is not legal throws a RangeError. */
export function hint(cards: Cards, target?: Card, steps?: Steps, options?: SolveOptions): Hint | null;

/**
 * Begins a search, and returns a function that does a bounded amount of it at each call, and gives null until it
 * is over. Returns null instead if the solver cannot tell: with more than six numbers left, under powers,
 * factorials, roots or joins, or under signs with a negative number or without +.
 */
export function search(
  cards: Cards, target?: Card, steps?: Steps, lang?: Lang,
): ((max_steps?: number) => Finding | null) | null;
