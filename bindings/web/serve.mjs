// A static server with range requests, for this machine alone. As a program, it serves the given folder.
import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { pipeline } from 'node:stream';

const TYPES = { '.html': 'text/html; charset=utf-8', '.js': 'text/javascript', '.mjs': 'text/javascript' };

/** Answers with a file, or with the range of it that is asked for. Returns the number of bytes. */
export function sendFile(path, request, response) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return response.writeHead(404).end() && 0;
  const range = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
  const [start, end] = [Number(range?.[1] ?? 0), Math.min(Number(range?.[2] || Infinity), stats.size - 1)];
  if (start > end) return response.writeHead(stats.size ? 416 : 200).end() && 0;
  response.writeHead(range ? 206 : 200, {
    'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream',
    'Content-Length': end + 1 - start,
    'Last-Modified': stats.mtime.toUTCString(),
    'Cache-Control': 'no-store',
    ...(range && { 'Content-Range': `bytes ${start}-${end}/${stats.size}` }),
  });
  pipeline(createReadStream(path, { start, end }), response, () => {});
  return end + 1 - start;
}

/** Calls `answer` with the decoded path of each request. Resolves to the server, which has its `url`. */
export async function listen(answer, port = 0) {
  const server = createServer((request, response) => {
    try {
      answer(normalize(decodeURIComponent(request.url.split('?')[0])).replace(/\/$/, '/index.html'), request, response);
    } catch {
      response.writeHead(400).end();
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}` });
}

if (process.argv[1] === import.meta.filename) {
  const [folder, port = 8000] = process.argv.slice(2);
  const server = await listen((path, ...exchange) => sendFile(join(folder, path), ...exchange), Number(port));
  console.log(`The viewer is at ${server.url}/`);
}
