import { installedPath } from "../../platform/installation.ts";
import { OnnxSession } from "../onnx/session.ts";
import type { Engine } from "./engine.ts";
import type { EngineSpec } from "./protocol.ts";

export async function openEngine(spec: EngineSpec): Promise<Engine> {
  if (spec.format === "onnx") return (await import("../whisper/engine.ts")).WhisperEngine.open(spec.path);
  return (await import("./ggml-engine.ts")).openGgmlEngine(spec);
}

export function openSilero(): Promise<OnnxSession> {
  return OnnxSession.open(installedPath("assets", "silero-vad.onnx"));
}
