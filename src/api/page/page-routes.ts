import { serveStatic } from "@hono/node-server/serve-static";
import { Hono, type MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import type { Gate } from "../../operations/gate.ts";
import type { Events } from "../../platform/events.ts";
import { explain } from "../../platform/failures.ts";
import { installedPath } from "../../platform/installation.ts";
import { ownerRoutes } from "../owner-routes.ts";
import { fileRoutes } from "./file-routes.ts";
import type { PageFile } from "./page-file.ts";
import type { Passes } from "./passes.ts";
import { requirePass, signInRoutes } from "./sign-in.ts";
import { uploadRoutes } from "./upload-routes.ts";

const self = ["'self'"];
const none = ["'none'"];

const policy = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: none,
    scriptSrc: self,
    styleSrc: self,
    imgSrc: self,
    mediaSrc: self,
    connectSrc: self,
    workerSrc: none,
    baseUri: none,
    formAction: none,
    frameAncestors: none,
    requireTrustedTypesFor: ["'script'"],
  },
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

/** The Host check defeats DNS rebinding. Another site or port may link to the page, and do nothing more. */
function onlyFrom(origin: string): MiddlewareHandler {
  return async (context, next) => {
    const header = (name: string): string | undefined => context.req.header(name);
    const isOwn = ["same-origin", "none"].includes(header("sec-fetch-site") ?? "none");
    const isLink = context.req.method === "GET" && header("sec-fetch-dest") === "document";
    const isAllowed =
      `http://${header("host")}` === origin && (header("origin") ?? origin) === origin && (isOwn || isLink);
    return isAllowed ? next() : context.text("Run `parrotscribe` to open the page.", 403);
  };
}

const caching: MiddlewareHandler = async (context, next) => {
  await next();
  const isProgram = context.req.path.startsWith("/assets/") && context.res.ok;
  context.header("cache-control", isProgram ? "max-age=31536000, immutable" : "no-store");
};

interface Parts {
  origin: string;
  gate: Gate;
  events: Events;
  passes: Passes;
  file: PageFile;
}

export function pageRoutes({ origin, gate, events, passes, file }: Parts): Hono {
  const root = installedPath("dist", "web");
  return new Hono()
    .use(policy, caching, onlyFrom(origin))
    .route("/sign-in", signInRoutes(passes, file))
    .use("/api/*", requirePass(passes, "token"))
    .route("/", ownerRoutes(gate, events))
    .route("/api/uploads", uploadRoutes(gate))
    .use("/files/*", requirePass(passes, "urlKey"))
    .route("/files", fileRoutes(gate))
    .get("/assets/*", serveStatic({ root }))
    .on("GET", ["/", "/sessions/*", "/settings/*", "/welcome/*"], serveStatic({ root, path: "index.html" }))
    .onError((error, context) => {
      const failure = explain(error);
      return context.json({ error: failure }, failure.code === "not_found" ? 404 : 500);
    });
}
