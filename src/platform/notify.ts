import { execFile } from "node:child_process";
import { log } from "./log.ts";

// The message travels as data (an argument or a variable), never inside the script.
const appleScript = ["on run argv", 'display notification (item 1 of argv) with title "parrotscribe"', "end run"];
const powerShell = [
  "Add-Type -AssemblyName System.Windows.Forms",
  "$icon = New-Object System.Windows.Forms.NotifyIcon",
  "$icon.Icon = [System.Drawing.SystemIcons]::Information",
  "$icon.Visible = $true",
  "$icon.ShowBalloonTip(8000, 'parrotscribe', $env:PARROTSCRIBE_NOTICE, 'Info')",
  "Start-Sleep 8",
  "$icon.Dispose()",
];

function command(message: string): [string, string[]] {
  if (process.platform === "darwin") return ["osascript", [...appleScript.flatMap((line) => ["-e", line]), message]];
  if (process.platform === "win32") return ["powershell.exe", ["-NoProfile", "-Command", powerShell.join("; ")]];
  return ["notify-send", ["--app-name=parrotscribe", "--", "parrotscribe", message]];
}

export function notifyDesktop(message: string): void {
  const [program, args] = command(message);
  const options = { env: { ...process.env, PARROTSCRIBE_NOTICE: message }, timeout: 15_000, windowsHide: true };
  execFile(program, args, options, (error) => error && log("notification_failed", { code: error.code })).unref();
}
