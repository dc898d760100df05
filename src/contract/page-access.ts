/** What a signed-in browser stores. Each part works only beside that browser's cookie, and only until the app stops. */
export interface Pass {
  token: string;
  /** Opens audio and exports. It rides in the URL, because `<audio>` and downloads cannot send a header. */
  urlKey: string;
}

/** Lets an open tab sign in again after a restart. The tab keeps it in memory, and the app keeps only its hash. */
export interface ResumeKey {
  id: string;
  secret: string;
}

/** What the app signs with a resume key's hash. Naming the origin stops a program on another port from relaying it. */
export function proofText(origin: string, nonce: string): string {
  return `parrotscribe page ${origin} ${nonce}`;
}
