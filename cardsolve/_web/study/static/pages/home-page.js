// The first page: a game in one click, and those that are kept.
import { byId } from "./components.js";
import { listGames, startsAGame } from "./kept.js";

startsAGame(byId("new"), byId("new-status"));
listGames();
