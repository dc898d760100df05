import { expect, onTestFinished, test } from "vitest";
import { scratchStore } from "../../test/support/library.ts";
import { migrate } from "./migrations.ts";

function library() {
  const store = scratchStore();
  onTestFinished(() => store.dispose());
  return store;
}

test("a migration that fails part way leaves the library as it was", () => {
  const store = library();
  expect(() => migrate(store, ["", "CREATE TABLE added (x)", "SELECT * FROM absent"])).toThrow(/absent/);
  expect(store.connection.pragma("user_version", { simple: true })).toBe(1);
  expect(store.sql("SELECT 1 FROM sqlite_schema WHERE name = 'added'").get()).toBeUndefined();

  migrate(store, ["", "CREATE TABLE added (x)"]);
  expect(store.connection.pragma("user_version", { simple: true })).toBe(2);
});
