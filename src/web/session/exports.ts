import type { ExportFormat } from "../../contract/operations/keeping.ts";
import { exportUrl } from "../connection/files.ts";
import { download } from "../ui/hand-over.ts";
import type { MenuItem } from "../ui/menu.tsx";

const formatNames: Record<ExportFormat, string> = {
  md: "Markdown",
  txt: "Plain text",
  srt: "Subtitles (SRT)",
  vtt: "Subtitles (WebVTT)",
  json: "JSON",
  wav: "Audio (WAV)",
};

/** Without a session, each item exports them all. */
export function exportItems({ sessionId, hasAudio }: { sessionId?: string; hasAudio: boolean }): MenuItem[] {
  return (Object.keys(formatNames) as ExportFormat[])
    .filter((format) => format !== "wav" || hasAudio)
    .map((format) => ({ label: formatNames[format], run: () => download(exportUrl(format, sessionId)) }));
}
