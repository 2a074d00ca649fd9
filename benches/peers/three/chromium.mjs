import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

const FLAGS = [
  // ANGLE then draws through the system's OpenGL driver, as the other peers do, and not through SwiftShader.
  '--use-gl=angle', '--use-angle=gl', '--ignore-gpu-blocklist', '--enable-gpu',
  // A software rasteriser takes seconds for a frame.
  '--disable-gpu-watchdog',
  '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update',
  '--disable-sync', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export function launch() {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: FLAGS });
}
