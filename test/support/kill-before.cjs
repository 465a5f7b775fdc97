// Preloaded into a process, this kills it just before its Nth change to the disk, where N is KILL_BEFORE.
const fs = require('node:fs');

let left = Number(process.env.KILL_BEFORE);
const changes = ['writeFile', 'chmod', 'rename', 'link', 'symlink', 'unlink', 'rm', 'rmdir', 'mkdir', 'copyFile'];
for (const name of changes.map((change) => `${change}Sync`)) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (--left === 0) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
}
