// A client for one game's rules. The routes' types come from OpenAPI, and the rest from its schemas.

import createClient from "openapi-fetch";
import type { Move } from "./generated/move.js";
import type { Options } from "./generated/options.js";
import type { components, paths } from "./generated/routes.js";
import { RULES } from "./generated/rules.js";
import type { View } from "./generated/view.js";

type Models = components["schemas"];

// OpenAPI describes every game at once, so it leaves views and moves open.
export type LegalMove = Omit<Models["LegalMove"], "move"> & { move: Move };
export type Status = Omit<Models["Status"], "view" | "moves"> & { view: View; moves: LegalMove[] };

export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

function connect(baseUrl: string, token: string) {
  return createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
}

function answer<T>({ data, error }: { data?: T; error?: { code: string; message: string } }): T {
  if (data === undefined) throw new Refusal(error?.code ?? "no-answer", error?.message ?? "");
  return data;
}

export class Seat {
  private readonly api;
  private readonly path;

  constructor(address: string, game: string, token: string) {
    this.api = connect(address, token);
    this.path = { name: game };
  }

  async status(): Promise<Status> {
    const params = { path: this.path, query: { labels: true } };
    return answer(await this.api.GET("/games/{name}", { params })) as unknown as Status;
  }

  /** Refused with `stale-revision` if the game has moved on since the revision `expect`. */
  async play(move: Move, expect: number): Promise<Status> {
    const request = { params: { path: this.path }, body: { move: { ...move }, expect } };
    return answer(await this.api.POST("/games/{name}/moves", request)) as unknown as Status;
  }
}

/** Starts a game with the host's token, and gives its seats. */
export async function start(address: string, token: string, players: string[], options: Options = {}) {
  const body = { rules: RULES, players, options: { ...options } };
  const made = answer(await connect(address, token).POST("/games", { body }));
  return made.tokens.map((seatToken) => new Seat(address, made.name, seatToken));
}
