import { expect, test } from "vitest";
import { Vocabulary } from "./vocabulary.ts";

const terms = [
  "Kubernetes",
  "parrotscribe",
  "Marc",
  "Sofía",
  "Will",
  "Claude",
  "PostgreSQL",
  "Anna Lindqvist",
  "C++",
  "IT",
];
const vocabulary = new Vocabulary(terms);

test.each([
  ["We run it on Cooper Netties now.", "We run it on Kubernetes now."],
  ["Open parrot scribe, then ask Mark.", "Open parrotscribe, then ask Marc."],
  ["That is Sophia's idea.", "That is Sofía's idea."],
  ["It is in postgre SQL.", "It is in PostgreSQL."],
  ["Kubernetis is down, says Ana Lindquist.", "Kubernetes is down, says Anna Lindqvist."],
])("respells %s", (heard, written) => {
  expect(vocabulary.respell(heard)).toBe(written);
});

test.each([
  "Mark my words, it will leave a mark in the cloud.",
  "Ask Mike, or Anna. Lindquist is another person.",
  "Plan C is in C++, and I think it is fine.",
  "Keep our notes, as I keep our notes.",
  "They want a parrot, scribe and all.",
])("leaves alone %s", (text) => {
  expect(vocabulary.respell(text)).toBe(text);
});
