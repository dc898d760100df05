import type { Command } from "commander";
import { clock } from "../../contract/dates.ts";
import type { SpeakerRow } from "../../contract/operations/speakers.ts";
import { numberArgument } from "../arguments.ts";
import { connect } from "../connect.ts";
import { plural, type Reporting, remark, report, reportingCommand, table } from "../output.ts";
import { confirmOrStop } from "../prompts.ts";

function speakerTable(speakers: SpeakerRow[]): string {
  const rows = speakers.map(({ name, sessionCount, talkSeconds, hasVoiceprint }) => [
    clock(talkSeconds * 1000),
    sessionCount,
    hasVoiceprint ? "yes" : "no",
    name,
  ]);
  return table([["TALK", "SESSIONS", "VOICEPRINT", "NAME"], ...rows]);
}

async function list(sessionId: string | undefined, options: Reporting): Promise<void> {
  const page = await (await connect()).call("list_speakers", { sessionId });
  const none = sessionId ? "No speech." : 'Nobody is named yet. Try: parrotscribe speakers name ID "Speaker 1" NAME';
  report(options, page, ({ speakers }) => (speakers.length > 0 ? speakerTable(speakers) : none));
  if (page.isRelabelling && !options.json) remark("The labels are still being checked against the whole meeting.");
}

async function name(sessionId: string, speaker: string, name: string, options: Reporting): Promise<void> {
  const named = await (await connect()).call("name_speaker", { sessionId, speaker, name });
  report(options, named, ({ name, hasVoiceprint }) =>
    hasVoiceprint
      ? `Named ${name}. Later meetings will know the voice.`
      : `Named ${name} in this session. Remembering a voice takes a few seconds of its audio, and the speaker model.`,
  );
}

async function forget(name: string, options: Reporting & { yes?: boolean }): Promise<void> {
  await confirmOrStop(options, `Destroy the voiceprints of ${name}, and remove the name from every label?`);
  const forgotten = await (await connect()).call("forget_speaker", { name });
  report(options, forgotten, ({ sessionCount }) => `Forgot ${name}, who spoke in ${plural(sessionCount, "session")}.`);
}

export function speakerCommands(program: Command): void {
  const speakers = program.command("speakers").description("list, name, merge and forget speakers");
  reportingCommand(speakers, "list [id]", "list the named people, or one session's speakers", {
    isDefault: true,
  }).action(list);
  reportingCommand(speakers, "name <id> <speaker> <name>", "name a session's speaker, and remember the voice").action(
    name,
  );
  speakers
    .command("rename <name> <newName>")
    .description("rename a person in every session; an existing name joins the two")
    .action(async (name: string, newName: string) => {
      await (await connect()).call("rename_person", { name, newName });
    });
  speakers
    .command("merge <id> <speaker> <into>")
    .description("make two speakers of a session one")
    .action(async (sessionId: string, speaker: string, into: string) => {
      await (await connect()).call("merge_speakers", { sessionId, speaker, into });
    });
  speakers
    .command("reassign <id>")
    .description("give one segment to another speaker")
    .argument("<segment>", "its number in `show`", numberArgument)
    .argument("<speaker>", "a label of the session, or a new name")
    .action(async (sessionId: string, segment: number, speaker: string) => {
      await (await connect()).call("reassign_segment", { sessionId, segment, speaker });
    });
  reportingCommand(speakers, "forget <name>", "destroy a person's voiceprints and remove their name from labels")
    .option("-y, --yes", "do not ask")
    .action(forget);
}
