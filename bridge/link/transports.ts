import type { Link } from "./link.ts";
import { routeDataChannels } from "./rtc.ts";
import { routeWebSockets } from "./websocket.ts";
import { routeWebTransports } from "./webtransport.ts";

/** Each entry routes one browser transport through the link. */
export const TRANSPORTS: readonly ((link: Link) => void)[] = [routeWebSockets, routeDataChannels, routeWebTransports];
