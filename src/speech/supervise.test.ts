import { expect, test } from "vitest";
import { Crash } from "./recogniser.ts";
import { supervise } from "./supervise.ts";

/** A child process that does what `act` says with each job's plan. */
function scripted(act) {
  const plans = [];
  const recogniser = () => {
    let listener = (_report) => {};
    let crash = () => {};
    const ended = new Promise((resolve) => {
      crash = () => resolve(new Crash("the recogniser stopped (SIGSEGV)"));
    });
    const send = ({ type, plan }) => type === "start" && act(plans[plans.push(plan) - 1], listener, crash);
    const addJob = (given) => {
      listener = given;
    };
    return { ended, send, addJob, dropJob() {} };
  };
  return { plans, recogniser };
}

const job = (onSettled = () => {}) => ({
  mode: "live",
  tracks: [{ source: "M", settledMs: 0, async *read() {} }],
  speakers: { known: [], firstVoiceId: 1 },
  signal: new AbortController().signal,
  onSettled,
});

test("it resumes from what is settled, and gives up only the passage that keeps crashing", async () => {
  const passage = { source: "M", startMs: 5000, endMs: 9000 };
  const { plans, recogniser } = scripted((plan, report, crash) => {
    if (plan.hopeless.length > 0) return report({ type: "done" });
    if (plans.length === 1) report({ type: "settled", source: "M", settledMs: 4000, segments: [{ voice: { id: 3 } }] });
    else report({ type: "attempt", passage });
    crash();
  });
  await supervise(job(), recogniser);
  expect(plans.map((plan) => plan.tracks[0].fromMs)).toEqual([0, 4000, 4000, 4000]);
  expect(plans[3]).toMatchObject({ hopeless: [passage, passage], speakers: { firstVoiceId: 4 } });
});

test("a failure to store ends the job with that failure", async () => {
  const { recogniser } = scripted((_, report) => report({ type: "settled", source: "M", settledMs: 1, segments: [] }));
  const failing = job(() => {
    throw new Error("disk full");
  });
  await expect(supervise(failing, recogniser)).rejects.toThrow("disk full");
});
