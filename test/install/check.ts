// `npm run check:install [-- NODE_MAJOR...]`: installs the package as a user would, outside the checkout, and uses it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { RawStdio } from "../support/mcp.ts";
import { demoMeeting, findProgram, projectRoot } from "../support/programs.ts";

const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;
const majors = process.argv.length > 2 ? process.argv.slice(2) : ["20", "24"];
const scratch = mkdtempSync(join(tmpdir(), "ps-install-"));
const run = (program: string, args: string[], options = {}) =>
  execFileSync(program, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 2 ** 26,
    ...options,
  });

/** The folder that holds bin/node and the headers. */
function nodePrefix(major: string): string {
  if (process.versions.node.startsWith(`${major}.`)) return dirname(dirname(realpathSync(process.execPath)));
  const prefix = join(scratch, `node-${major}`);
  run("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--always-copy",
    "--prefix",
    prefix,
    "--channel",
    "conda-forge",
    `nodejs=${major}`,
  ]);
  return prefix;
}

/** An ordinary user with an awkward home, and nothing in it. */
function newUser(label: string, prefix: string) {
  const home = join(scratch, label, "Zoë Müller-Åberg", "a rather long folder name, as synced drives have");
  mkdirSync(home, { recursive: true });
  if (isRoot) run("chown", ["-R", `${NOBODY}:${NOBODY}`, join(scratch, label)]);
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(HF_|NODE_EXTRA_CA|SSL_CERT)/.test(name))),
    HOME: home,
    PATH: [join(home, "programs", "bin"), join(prefix, "bin"), "/usr/bin", "/bin"].join(":"),
    PARROTSCRIBE_PASSPHRASE: "correct horse battery",
    npm_config_prefix: join(home, "programs"),
    npm_config_cache: join(scratch, "npm-cache"),
    npm_config_loglevel: "error",
    // Used only where a native module has no download for this machine and must be compiled.
    npm_config_nodedir: prefix,
  };
  const asUser = isRoot
    ? [findProgram("setpriv") as string, `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"]
    : ["/usr/bin/env"];
  const command = (...args: string[]) => run(asUser[0], [...asUser.slice(1), ...args], { env, cwd: home });
  const json = (...args: string[]) => JSON.parse(command("parrotscribe", ...args, "--json"));
  return { home, asUser, command, json };
}

type User = ReturnType<typeof newUser>;

/** Starts the shim as the host's own file says, and calls a tool. */
async function askThroughHost({ home, asUser }: User, name: string, args: object) {
  const entry = JSON.parse(readFileSync(join(home, ".cursor", "mcp.json"), "utf8")).mcpServers.parrotscribe;
  const shim = new RawStdio({
    command: asUser[0],
    args: [...asUser.slice(1), entry.command, ...entry.args],
    env: { HOME: home, ...entry.env },
  });
  await shim.initialize();
  const result = await shim.request("tools/call", { name, arguments: args });
  await shim.close();
  assert.ok(!result.isError, result.content[0].text);
  return result.structuredContent;
}

async function recordAndServe(user: User): Promise<void> {
  assert.match(user.command("parrotscribe"), /^http:\/\/127\.0\.0\.1/);
  user.json("connect", "cursor");
  const files = ["--mic-file", join(scratch, "microphone.wav"), "--system-file", join(scratch, "system.wav")];
  user.json("record", "start", ...files, "--speed", "4");
  assert.match(user.command("parrotscribe", "live"), /payment page/);
  assert.equal((await askThroughHost(user, "search_sessions", { query: "payment page" })).totalCount, 1);
}

async function upgrade(user: User, newer: string): Promise<void> {
  user.command("npm", "install", "--global", newer);
  // Any command notices the older app, and restarts it.
  user.json("list");
  assert.equal((await askThroughHost(user, "list_sessions", {})).totalCount, 1);
  const log = readFileSync(join(user.home, ".local/share/parrotscribe/app.log"), "utf8");
  assert.match(log, /"event":"started","version":"999\.0\.0"/);
}

/** The same package under a higher version number. */
function repack(tarball: string): string {
  run("tar", ["-xzf", tarball, "-C", scratch]);
  const manifest = join(scratch, "package", "package.json");
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), version: "999.0.0" }));
  run("tar", ["-czf", join(scratch, "newer.tgz"), "-C", scratch, "package"]);
  return join(scratch, "newer.tgz");
}

try {
  const repository = join(scratch, "parrotscribe.git");
  run("git", ["clone", "--quiet", "--bare", "--no-hardlinks", projectRoot, repository]);
  const tarball = join(
    scratch,
    run("npm", ["pack", "--silent", "--pack-destination", scratch], { cwd: projectRoot })
      .trim()
      .split("\n")
      .at(-1) as string,
  );
  const newer = repack(tarball);
  cpSync(dirname(demoMeeting.micFile), scratch, { recursive: true });
  if (isRoot) run("chown", ["-R", `${NOBODY}:${NOBODY}`, scratch]);

  for (const major of majors) {
    const prefix = nodePrefix(major);
    for (const [kind, source] of Object.entries({ tarball, git: `git+file://${repository}` })) {
      const user = newUser(`${kind}-${major}`, prefix);
      try {
        user.command("npm", "install", "--global", ...(kind === "git" ? ["--install-links"] : []), source);
        await recordAndServe(user);
        if (kind === "tarball") await upgrade(user, newer);
        console.log(
          `Node ${user.command("node", "--version").trim()}, ${kind}: records, transcribes and serves an agent`,
        );
      } finally {
        if (existsSync(join(user.home, "programs", "bin", "parrotscribe"))) user.command("parrotscribe", "quit");
      }
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
