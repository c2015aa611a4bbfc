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
  /** The next step. It is null if there is no way on, or if the answer is complete. */
  step: string | null;
  /** The numbers on the table, ascending. A fraction is text, such as "8/3". */
  left: (number | string)[];
}

export interface Finding extends Hint {
  /** An expression that makes the target from `left`. It is null whenever `step` is. */
  solution: string | null;
}

export interface SolveOptions {
  /** The work after which the search gives up. The default is no limit. */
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

/** With a server. It is null if that is down, is too slow or plays by other rules. */
export function solve(cards: Cards, target: Card | undefined, options: ServerOptions): Promise<string[] | null>;
/** One solution, or an empty list if there is none. It is null if the solver gave up or cannot tell. */
export function solve(cards: Cards, target?: Card, options?: SolveOptions): string[] | null;

/** With a server, as for `solve`. A step that is not legal rejects the promise. */
export function hint(
  cards: Cards, target: Card | undefined, steps: Steps | undefined, options: ServerOptions,
): Promise<Hint | null>;
/** It is null if the solver gave up or cannot tell. A step that is not legal throws a RangeError. */
export function hint(cards: Cards, target?: Card, steps?: Steps, options?: SolveOptions): Hint | null;

/**
 * Begins a search, and returns a function that does a bounded amount of it at each call, and gives null until it
 * is over. There is no such function if the solver cannot tell: with more than six numbers left, under powers,
 * factorials, roots or joins, or under signs once a number is negative.
 */
export function search(
  cards: Cards, target?: Card, steps?: Steps, lang?: Lang,
): ((max_steps?: number) => Finding | null) | null;
