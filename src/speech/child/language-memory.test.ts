import { expect, test } from "vitest";
import { LanguageMemory } from "./language-memory.ts";

const chances = (given) => new Map(Object.entries({ en: 0.001, de: 0.001, nl: 0.001, no: 0.001, ...given }));

function germanMeeting(allowed = []) {
  const memory = new LanguageMemory(allowed, ["en"]);
  for (let i = 0; i < 100; i++) memory.choose(`M${i}`, 6000, chances({ de: 0.98 }));
  return memory;
}

test("a short word follows the meeting, and a clear sentence switches", () => {
  const memory = germanMeeting();
  expect(memory.choose("a", 400, chances({ en: 0.9, de: 0.01 }))).toBe("de");
  expect(memory.choose("b", 3000, chances({ en: 0.95, de: 0.01 }))).toBe("en");
  expect(memory.choose("c", 3000, chances({ nl: 0.6, de: 0.3 }))).toBe("de");
});

test("only the owner's languages are chosen, under their usual codes", () => {
  expect(germanMeeting(["de", "en"]).choose("a", 9000, chances({ nl: 0.99, de: 0.005 }))).toBe("de");
  expect(new LanguageMemory(["nb"], ["en"]).choose("a", 9000, chances({ en: 0.9 }))).toBe("no");
});

test("a draft's wrong guess is forgotten when the passage is read again", () => {
  const memory = new LanguageMemory([], []);
  expect(memory.choose("a", 9000, chances({ nl: 0.9 }))).toBe("nl");
  expect(memory.choose("a", 9000, chances({ nl: 0.4, de: 0.5 }))).toBe("de");
});
