import { expect, test } from "vitest";
import { loginItem } from "./login-item.ts";

const launch = { node: "/opt/my node/node", cli: "/100% $é & <co>/cli.js", env: { PARROTSCRIBE_HOME: "/a b/50%" } };

test("systemd: spaces, percent and dollar signs stay literal", () => {
  const { text } = loginItem(launch, "linux");
  expect(text).toContain('ExecStart="/opt/my node/node" "/100%% $$é & <co>/cli.js" serve\n');
  expect(text).toContain('Environment="PARROTSCRIBE_HOME=/a b/50%%"\n');
});

test("launchd: markup in a path stays text", () => {
  expect(loginItem(launch, "darwin").text).toContain(
    "<string>/100% $é &#38; &#60;co&#62;/cli.js</string><string>serve</string>",
  );
});

test("Windows: percent signs are doubled inside quotes", () => {
  const { text } = loginItem(launch, "win32");
  expect(text).toContain(
    'set "PARROTSCRIBE_HOME=/a b/50%%"\r\n"/opt/my node/node" "/100%% $é & <co>/cli.js" start\r\n',
  );
});
