/**
 * The ranks that the pack has, high to low.
 * @param {Partial<Rules>} rules
 * @returns {string[]}
 */
export function ranksIn({ ranks, sixes }?: Partial<Rules>): string[];
/**
 * Two hands from a freshly shuffled pack, for `Round.of` or `redeal`.
 * @param {Partial<Rules>} rules
 * @param {Random} random
 * @returns {string[][]}
 */
export function shuffledHands(rules?: Partial<Rules>, random?: Random): string[][];
/**
 * What the player to act may do: his cards from high to low, and then the rest.
 * @param {View} view
 * @param {Partial<Rules>} rules
 * @returns {string[]}
 */
export function legalActions(view: View, rules?: Partial<Rules>): string[];
/** A position, an action or an argument that cannot be right. */
export class InputError extends Error {
}
/** A file of the bundle that is missing, damaged, or from another bundle or version. */
export class FileError extends Error {
}
/** One round, with both hands. It never changes: `after` returns the next state. */
export class Round {
    /**
     * Start a round with the given hands.
     * @param {readonly Words[]} hands The non-dealer's and the dealer's.
     * @param {readonly number[]} score Both players' points, the non-dealer's first.
     * @param {Partial<Rules>} rules
     * @returns {Round}
     */
    static of(hands: readonly Words[], score?: readonly number[], rules?: Partial<Rules>): Round;
    /**
     * @private
     * @param {Situation} situation
     * @param {Pick<Round, "score" | "hands" | "played" | "history">} fields
     */
    private constructor();
    /** @type {Readonly<Rules>} */
    rules: Readonly<Rules>;
    /** @type {readonly number[]} Both players' points before the round, the non-dealer's first. */
    score: readonly number[];
    /** @type {readonly (readonly string[])[]} By seat, the cards still held, high to low. */
    hands: readonly (readonly string[])[];
    /** @type {readonly (readonly string[])[]} By seat, the cards played, in order. */
    played: readonly (readonly string[])[];
    /** @type {readonly string[]} Every action so far. */
    history: readonly string[];
    /** The seat that won each whole trick, or null for a spoilt one. */
    tricks: readonly (number | null)[];
    /** The seat that acts next. */
    seat: number;
    /** The points that the winner scores. After a reste, enough to put either player out. */
    stake: number;
    /** "propose", "raise" or "reste", if one awaits its answer. */
    offer: string | null;
    /** The stake if that is accepted. */
    offered: number;
    /** Whether the round is won or void. */
    over: boolean;
    /** The seat that has won, or null if the round is void or still in play. */
    winner: number | null;
    /** Whether the dealer has agreed to a redeal, so that `redeal` must come next. */
    redealDue: boolean;
    /**
     * The legal actions. `after` also takes an unprompted "concede", and "reste" to a reste.
     * @returns {string[]}
     */
    actions(): string[];
    /**
     * What the seat to act knows, which is what a `Policy` takes.
     * @returns {Required<View>}
     */
    view(): Required<View>;
    /**
     * Take the next player's action.
     * @param {string} action A card, or raise, reste, accept, concede, propose, agree or refuse.
     * @returns {Round}
     */
    after(action: string): Round;
    /**
     * Give both players new hands, when `redealDue`.
     * @param {readonly Words[]} hands As for `of`. By default the pack is shuffled.
     * @returns {Round}
     */
    redeal(hands?: readonly Words[]): Round;
    #private;
}
/** A game between players 0 and 1, who change seats after every round. It never changes. */
export class Game {
    /**
     * @param {Partial<Rules>} rules
     * @param {readonly number[]} points Each player's.
     * @param {number} dealer The player who deals the next round.
     */
    constructor(rules?: Partial<Rules>, points?: readonly number[], dealer?: number);
    rules: Readonly<Rules>;
    /** @type {readonly number[]} */
    points: readonly number[];
    dealer: number;
    /** @type {readonly number[]} The points as the next round sees them: the non-dealer's first. */
    score: readonly number[];
    /** The player who has reached the target, or null. */
    winner: number | null;
    over: boolean;
    /**
     * The player who has a seat in the next round.
     * @param {number} seat
     * @returns {number}
     */
    player(seat: number): number;
    /**
     * Start the next round, from a shuffled pack.
     * @param {Random} random
     * @returns {Round}
     */
    deal(random?: Random): Round;
    /**
     * Score a round, and pass the deal.
     * @param {Round} round The one that `deal` started, played to its end.
     * @returns {Game}
     */
    after(round: Round): Game;
}
/** The policy in a bundle. It loads a score's file when it is first asked about that score. */
export class Policy {
    /**
     * @param {(name: string) => Bytes | Promise<Bytes>} load Gets a file of the bundle by its name.
     * @param {{ keep?: number }} options `keep` is how many scores stay in memory: by default 2.
     */
    constructor(load: (name: string) => Bytes | Promise<Bytes>, options?: {
        keep?: number;
    });
    /**
     * The rules that the bundle was solved for, to give to a `Game` or a `Round`.
     * @returns {Promise<Readonly<Rules>>}
     */
    rules(): Promise<Readonly<Rules>>;
    /**
     * Load a score's file now, so that the first move at that score does not wait for it.
     * @param {readonly number[]} score The non-dealer's points first, as in `Game.score`.
     * @returns {Promise<void>}
     */
    prepare(score: readonly number[]): Promise<void>;
    /**
     * How often to take each legal action.
     * @param {View} view
     * @returns {Promise<Record<string, number>>}
     */
    mix(view: View): Promise<Record<string, number>>;
    /**
     * Draw an action from the mix. Always taking the likeliest would be very exploitable.
     * @param {View} view
     * @param {Random} random
     * @returns {Promise<string>}
     */
    choose(view: View, random?: Random): Promise<string>;
    #private;
}
/**
 * By a file's name.
 */
export type Fingerprints = Record<string, {
    size: number;
    adler32: number;
}>;
/**
 * The rule options, under the names that cardsolve gives them.
 */
export type Rules = {
    /**
     * How many ranks the pack has, from the top.
     */
    ranks: number;
    /**
     * The cards of each rank.
     */
    copies: number;
    /**
     * The points that win a game.
     */
    target: number;
    /**
     * Nobody may bet twice running.
     */
    alternate_raises: boolean;
    /**
     * A raise doubles the stake.
     */
    doubling: boolean;
    /**
     * Whoever spoils a trick leads to the next.
     */
    spoiler_leads: boolean;
    /**
     * Three spoilt tricks go to the non-dealer.
     */
    non_dealer_wins_ties: boolean;
    /**
     * The pack has sixes in place of eights.
     */
    sixes: boolean;
};
/**
 * Cards or actions: "7 A 9", or ["7", "A", "9"].
 */
export type Words = string | readonly string[];
/**
 * What the player to act knows.
 */
export type View = {
    /**
     * His three cards as dealt, or those that he still holds.
     */
    hand: Words;
    /**
     * What both players have done, such as "K raise accept".
     */
    history?: Words | undefined;
    /**
     * His points.
     */
    me?: number | undefined;
    /**
     * The other player's points.
     */
    opponent?: number | undefined;
};
/**
 * Gives a number from 0 up to 1, as `Math.random` does.
 */
export type Random = () => number;
export type Bytes = Uint8Array | ArrayBuffer | Blob | Response;
