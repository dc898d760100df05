import { expect, test } from "vitest";
import { isSpeech } from "./is-speech.ts";

test.each([
  ["music", "you", 596, { ofWords: 0.22, ofSpeech: 0.2 }, false],
  ["a cough", "And we'll see you in the next video.", 186, { ofWords: 0.6, ofSpeech: 0.6 }, false],
  ["a cough, to a model that gives no sureness", "Untertitel im Auftrag des Senders", 150, undefined, false],
  [
    "a murmur",
    "I have a meeting because I have to monitor that. ".repeat(3),
    2500,
    { ofWords: 0.6, ofSpeech: 0.9 },
    false,
  ],
  [
    "soft speech that the detector undercounts",
    "Could we move it to next Tuesday?",
    300,
    { ofWords: 0.85, ofSpeech: 0.95 },
    true,
  ],
  ["only marks", " ... ", 900, undefined, false],
  ["a short answer", "No.", 96, { ofWords: 0.54, ofSpeech: 0.56 }, true],
  ["an unknown name", "Kwotsawa Makan.", 1018, { ofWords: 0.2, ofSpeech: 0.96 }, true],
  ["thanks that were really said", "Thank you for watching.", 1100, { ofWords: 0.9, ofSpeech: 0.98 }, true],
])("%s", (_, text, speechMs, sureness, expected) => {
  expect(isSpeech({ text, sureness }, speechMs)).toBe(expected);
});
