import { type Command, InvalidArgumentError } from "commander";
import type { Retention, RetentionEffect } from "../../contract/operations/keeping.ts";
import { connect } from "../connect.ts";
import { plural, type Reporting, remark, report, reportingCommand } from "../output.ts";
import { confirmOrStop } from "../prompts.ts";
import { sessionTable } from "../session-listing.ts";

type Destructive = Reporting & { yes?: boolean };

async function deleteSession(sessionId: string, options: Destructive & { audio?: boolean }): Promise<void> {
  const client = await connect();
  if (!options.yes) {
    const { title } = await client.call("get_session", { sessionId });
    await confirmOrStop(options, `Delete ${options.audio ? "the audio of " : ""}"${title}" for good?`);
  }
  const result = await client.call(options.audio ? "delete_audio" : "delete_session", { sessionId });
  report(options, result, () => (options.audio ? "The audio is deleted, and the transcript kept." : "Deleted."));
}

function daysArgument(text: string): number {
  if (/^(forever|off)$/i.test(text.trim())) return 0;
  const days = Number(/^\s*(\d+) ?(d|days?)?\s*$/i.exec(text)?.[1]);
  if (Number.isNaN(days)) throw new InvalidArgumentError('Give whole days, such as 90, or "forever".');
  // Some would mean "keep nothing" by it, and some "no limit".
  if (days === 0) throw new InvalidArgumentError('The shortest period is 1 day. For no limit, write "forever".');
  return days;
}

function describePeriods({ audioRetentionDays, transcriptRetentionDays }: Retention): string {
  const period = (days: number): string => (days === 0 ? "forever" : `for ${plural(days, "day")}`);
  const audioDays = Math.min(...[audioRetentionDays, transcriptRetentionDays].filter(Boolean));
  return `Audio is kept ${period(Number.isFinite(audioDays) ? audioDays : 0)}, and transcripts ${period(transcriptRetentionDays)}.`;
}

const describeLoss = ({ deleted, losingAudio }: RetentionEffect): string =>
  `${plural(deleted, "session")}, and the audio of ${losingAudio} more`;

async function retention(
  options: Destructive & { audio?: number; transcripts?: number; confirm?: boolean; preview?: boolean },
): Promise<void> {
  const client = await connect();
  const current = await client.call("get_retention", {});
  if (options.audio === undefined && options.transcripts === undefined && !options.confirm && !options.preview) {
    report(options, current, () => [describePeriods(current), current.pausedBecause].filter(Boolean).join("\n"));
    return;
  }
  const periods = {
    audioRetentionDays: options.audio ?? current.audioRetentionDays,
    transcriptRetentionDays: options.transcripts ?? current.transcriptRetentionDays,
  };
  const effect = await client.call("preview_retention", periods);
  if (options.preview) {
    report(options, effect, () =>
      `This would delete ${describeLoss(effect)}.\n${sessionTable(effect.examples)}`.trim(),
    );
    return;
  }
  if (effect.deleted + effect.losingAudio > 0) {
    remark(`The newest that would be affected:\n${sessionTable(effect.examples)}`);
    await confirmOrStop(options, `Delete ${describeLoss(effect)}, for good?`);
  }
  const done = await client.call("set_retention", periods);
  const loss = done.deleted + done.losingAudio > 0 ? `\nDeleted ${describeLoss(done)}.` : "";
  report(options, { ...periods, ...done }, () => describePeriods(periods) + loss);
}

export function deletionCommands(program: Command): void {
  reportingCommand(program, "delete <id>", "destroy a session for good")
    .option("--audio", "destroy only its audio, and keep the transcript")
    .option("-y, --yes", "do not ask")
    .action(deleteSession);

  reportingCommand(program, "retention", "show or set how long audio and transcripts are kept")
    .option("--audio <days>", 'delete audio after this many days, or keep it "forever"', daysArgument)
    .option("--transcripts <days>", 'delete whole sessions after this many days, or keep them "forever"', daysArgument)
    .option("--preview", "only show what would be deleted")
    .option("--confirm", "resume after a pause for a doubtful clock")
    .option("-y, --yes", "do not ask")
    .action(retention);
}
