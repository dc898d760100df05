import type { ReactNode } from "react";
import { Link, Redirect } from "wouter";
import { Back } from "../shell/back.tsx";
import { AiApps } from "./ai-apps.tsx";
import { Audio } from "./audio.tsx";
import { General } from "./general.tsx";
import { Security } from "./security.tsx";
import { Storage } from "./storage.tsx";
import { Transcription } from "./transcription.tsx";
import { Voices } from "./voices.tsx";
import "./settings.css";

const sections = [
  { path: "ai-apps", name: "AI Apps", Section: AiApps },
  { path: "audio", name: "Audio", Section: Audio },
  { path: "transcription", name: "Transcription", Section: Transcription },
  { path: "voices", name: "Voices", Section: Voices },
  { path: "storage", name: "Storage", Section: Storage },
  { path: "security", name: "Security", Section: Security },
  { path: "general", name: "General", Section: General },
];

export function Settings({ section }: { section: string }): ReactNode {
  const open = sections.find(({ path }) => path === section);
  if (!open) return <Redirect to="/settings/ai-apps" replace />;
  return (
    <div className="settings">
      <header>
        <div className="settings-title">
          <Back />
          <h1>Settings</h1>
        </div>
        <nav aria-label="Settings">
          {sections.map(({ path, name }) => (
            <Link key={path} href={`/settings/${path}`} aria-current={path === section ? "page" : undefined}>
              {name}
            </Link>
          ))}
        </nav>
      </header>
      <div className="settings-body" key={section}>
        <div className="groups">
          <open.Section />
        </div>
      </div>
    </div>
  );
}
