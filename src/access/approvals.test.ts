import { afterEach, expect, test, vi } from "vitest";
import { Events } from "../platform/events.ts";
import { Approvals } from "./approvals.ts";

afterEach(() => vi.useRealTimers());

const request = { client: "Agent", tool: "delete_session", action: "Delete a session", target: "Merger talks" };

test("silence for 50 seconds is a denial", async () => {
  vi.useFakeTimers();
  const approvals = new Approvals(new Events());
  const answer = approvals.ask(request, new AbortController().signal);
  vi.advanceTimersByTime(49_999);
  const [{ id }] = approvals.list();
  vi.advanceTimersByTime(1);
  await expect(answer).rejects.toMatchObject({ code: "approval_denied" });
  expect(() => approvals.answer(id, true)).toThrow(/no longer waiting/);
});

test("a caller that has left already is never shown to the owner", async () => {
  const approvals = new Approvals(new Events());
  const answer = approvals.ask(request, AbortSignal.abort());
  expect(approvals.list()).toEqual([]);
  await expect(answer).rejects.toMatchObject({ code: "approval_denied" });
});
