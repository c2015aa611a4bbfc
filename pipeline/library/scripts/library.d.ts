/** A whole number from -1,000,000 to 1,000,000, or one as text, or A, J, Q or K. */
export type Card = number | string;
/** A list of cards, or text such as "A 5 5 5". */
export type Cards = readonly Card[] | string;
export type Lang = "en" | "zh";
export type Level = "easy" | "medium" | "hard" | "expert";

export interface Entry {
  cards: number[];
  target: number;
  /** The first solution, or null if the hand is unsolvable. */
  solution: string | null;
  solutions: string[];
  needs_fractions: boolean;
  n_distinct: number | null;
  level: Level | null;
  /** These three are present only if the library has them. A number of over 15 digits is text. */
  difficulty?: number;
  nearest?: number | string;
  first_miss?: number;
}

export interface Puzzle extends Entry {
  solution: string;
}

export interface DealOptions {
  size?: number;
  target?: number;
  level?: Level | readonly Level[];
  needs_fractions?: boolean;
  unique?: boolean;
  /** A whole number from 0 to 2,147,483,647. It gives the same puzzles in Lua. */
  seed?: number;
  /** A source of randomness, which must return a whole number from 1 to `max`. */
  random?: (max: number) => number;
}

export const format_version: number;
export const lang: Lang;
/** The job's fingerprint, as in its run's manifest. */
export const fingerprint: string;
export const coverage: {
  cards: string;
  sizes: string;
  targets: string;
  solutions: number | "all";
  solvable?: boolean;
  needs_fractions?: boolean;
  unique?: boolean;
  levels?: string;
};

/** The stored solutions (none for an unsolvable hand), or null if the hand is not covered. */
export function lookup(cards: Cards, target?: Card): string[] | null;

/** Everything stored for a hand and target, or null if they are not covered. */
export function entry(cards: Cards, target?: Card): Entry | null;

/** Every solvable puzzle that matches, easiest first. */
export function rows(options?: DealOptions): Puzzle[];

/** The puzzle of a day, or null if none matches. Consecutive days repeat none until all are used. */
export function daily(day: number, options?: DealOptions): Puzzle | null;

/** A solvable puzzle, or null if none matches. */
export function deal(options?: DealOptions): Puzzle | null;

/** A function that deals each matching puzzle once, and then null. */
export function dealer(options?: DealOptions): () => Puzzle | null;
