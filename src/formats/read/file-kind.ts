import { extname } from "node:path";

const TRANSCRIPT = /^\.(vtt|webvtt|srt|sbv|txt|text|md|markdown|json|docx)$/;
const MEDIA =
  /^\.(wav|wave|w64|mp3|mp2|m4a|m4b|aac|flac|ogg|oga|opus|spx|wma|aif|aiff|aifc|caf|amr|au|ac3|mka|weba|3gp|3g2|mp4|m4v|mov|mkv|webm|avi|wmv|asf|flv|mpg|mpeg|mts|m2ts|ogv)$/;
const MEDIA_SIGNATURE =
  /^(RIFF....(WAVE|AVI )|RF64|fLaC|OggS|ID3|FORM....AIF|caff|#!AMR|.{4}ftyp(?!hei|avif|mif1)|.E\xdf\xa3|\xff[\xe2-\xfb])/s;

export const SIGNATURE_BYTES = 16;

/** Whether a file that was merely found in a folder is worth trying. */
export function hasKnownExtension(name: string): boolean {
  const extension = extname(name).toLowerCase();
  return TRANSCRIPT.test(extension) || MEDIA.test(extension);
}

export function isMedia(name: string, head: Uint8Array): boolean {
  const extension = extname(name).toLowerCase();
  return (
    MEDIA.test(extension) || (!TRANSCRIPT.test(extension) && MEDIA_SIGNATURE.test(Buffer.from(head).toString("latin1")))
  );
}
