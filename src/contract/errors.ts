export const errorCodes = [
  "invalid_arguments",
  "access_disabled",
  "not_permitted",
  "approval_denied",
  "rate_limited",
  "bulk_limit",
  "not_found",
  "session_mismatch",
  "library_unavailable",
  "capture_failed",
  "not_running",
  "outcome_unknown",
  "internal",
] as const;

export type ErrorCode = (typeof errorCodes)[number];

export interface ErrorBody {
  code: ErrorCode;
  message: string;
  retryAfterSeconds?: number;
}

/** An expected failure. Its message reaches the caller, so it names the cause and the remedy. */
export class ProductError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
    this.name = "ProductError";
  }

  static from(body: ErrorBody): ProductError {
    return new ProductError(body.code, body.message, body.retryAfterSeconds);
  }

  toJSON(): ErrorBody {
    return { code: this.code, message: this.message, retryAfterSeconds: this.retryAfterSeconds };
  }
}
