import type { Link } from "./link.ts";
import { routeWebSockets } from "./websocket.ts";

/** Each entry routes one browser transport through the link. */
export const TRANSPORTS: readonly ((link: Link) => void)[] = [routeWebSockets];
