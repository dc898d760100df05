import { createHmac } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { getCookie, setCookie } from "hono/cookie";
import { ProductError } from "../../contract/errors.ts";
import { type Pass, proofText } from "../../contract/page-access.ts";
import { hashToken } from "../../platform/token.ts";
import type { PageFile } from "./page-file.ts";
import { isSameSecret, newSecret, type Passes } from "./passes.ts";
import { belongsToAnotherUser } from "./peer-user.ts";

const COOKIE_LIFE_SECONDS = 400 * 86_400;

// Cookies ignore the port, and two homes may be open at once.
const cookieName = (context: Context): string => `parrotscribe-${new URL(context.req.url).port}`;

function refuse(context: Context): Response {
  const error = new ProductError("not_permitted", "This browser is not signed in. Run `parrotscribe` for a new link.");
  return context.json({ error }, 401);
}

export function requirePass(passes: Passes, use: keyof Pass): MiddlewareHandler {
  return async (context, next) => {
    const given =
      use === "token" ? context.req.header("authorization")?.replace("Bearer ", "") : context.req.query("key");
    return passes.admits(use, getCookie(context, cookieName(context)), given) ? next() : refuse(context);
  };
}

async function fields(context: Context): Promise<(name: string) => string> {
  const form = new URLSearchParams(await context.req.text());
  return (name) => form.get(name) ?? "";
}

export function signInRoutes(passes: Passes, file: PageFile): Hono<{ Bindings: HttpBindings }> {
  function admit(context: Context): Response {
    // Keeping the cookie keeps the browser's other tabs signed in.
    const cookie = getCookie(context, cookieName(context)) || newSecret();
    setCookie(context, cookieName(context), cookie, {
      httpOnly: true,
      sameSite: "Strict",
      maxAge: COOKIE_LIFE_SECONDS,
    });
    return context.json(passes.passFor(cookie));
  }

  return new Hono<{ Bindings: HttpBindings }>()
    .use(bodyLimit({ maxSize: 1024, onError: refuse }))
    .use(async (context, next) =>
      (await belongsToAnotherUser(context.env.incoming.socket)) ? refuse(context) : next(),
    )
    .post("/link", async (context) => {
      const field = await fields(context);
      return passes.spendLinkCode(field("code")) ? admit(context) : refuse(context);
    })
    .post("/resume-key", requirePass(passes, "token"), (context) => context.json(file.newResumeKey()))
    .post("/proof", async (context) => {
      const field = await fields(context);
      const hash = file.hashOf(field("id"));
      if (!hash) return refuse(context);
      const text = proofText(new URL(context.req.url).origin, field("nonce"));
      return context.json({ proof: createHmac("sha256", hash).update(text).digest("hex") });
    })
    .post("/resume", async (context) => {
      const field = await fields(context);
      const hash = file.hashOf(field("id"));
      return hash && isSameSecret(hashToken(field("secret")), hash) ? admit(context) : refuse(context);
    });
}
