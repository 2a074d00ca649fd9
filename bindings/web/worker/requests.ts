// HTTP requests, and their errors.

import { CodedError, reportProgress } from './host.ts';

function unreachable(): CodedError {
  return new CodedError('io', 'the request failed: the server cannot be reached, or does not let this page read the file');
}

function check(status: number, text: string): void {
  if (status >= 200 && status < 300) return;
  const code = status === 404 || status === 410 ? 'no_such_file' : 'io';
  throw new CodedError(code, `the server answered ${status} ${text}`.trim());
}

export async function get(url: string, headers: Record<string, string> = {}): Promise<Response> {
  const response = await fetch(url, { headers }).catch(() => Promise.reject(unreachable()));
  check(response.status, response.statusText);
  return response;
}

/** Blocks, since the module cannot wait for a promise. */
export function getNow(url: string, headers: Record<string, string> = {}): XMLHttpRequest {
  const request = new XMLHttpRequest();
  try {
    request.open('GET', url, false);
    request.responseType = 'arraybuffer';
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.send();
  } catch {
    throw unreachable();
  }
  check(request.status, request.statusText);
  return request;
}

export async function bodyOf(response: Response, showsProgress = false): Promise<Uint8Array> {
  const size = Number(response.headers.get('Content-Length'));
  const chunks: Uint8Array[] = [];
  let received = 0;
  for (const reader = response.body?.getReader(); reader; ) {
    const { value } = await reader.read().catch(() => Promise.reject(new CodedError('io', 'the download broke off')));
    if (!value) break;
    chunks.push(value);
    received += value.length;
    // A compressed body grows past its length.
    if (showsProgress) reportProgress(received <= size ? received / size : null, 'download');
  }
  const bytes = new Uint8Array(received);
  chunks.reduce((offset, chunk) => (bytes.set(chunk, offset), offset + chunk.length), 0);
  return bytes;
}
