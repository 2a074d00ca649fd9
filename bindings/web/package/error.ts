/** The kind of an error. The codes are those of Pleach's other languages. */
export type ErrorCode =
  | 'invalid_argument' | 'not_found' | 'dead_instance' | 'foreign' | 'closed' | 'transaction_open' | 'transaction_over'
  | 'refused' | 'too_large' | 'cancelled' | 'no_such_file' | 'io' | 'damaged' | 'unsupported' | 'locked' | 'file_changed'
  | 'unsaved_work' | 'unavailable' | 'render' | 'device_lost' | 'internal';

/** Any error of Pleach. */
export class PleachError extends Error {
  override readonly name = 'PleachError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** The error with a file's name before its message, unless the library has put it there. */
export function inFile(name: string, error: unknown): PleachError {
  const own = error instanceof PleachError ? error : new PleachError('internal', String(error));
  return own.message.startsWith(name) ? own : new PleachError(own.code, `${name}: ${own.message}`);
}
