export const textFormats = ["md", "txt", "srt", "vtt", "json"] as const;
export const exportFormats = [...textFormats, "wav"] as const;
