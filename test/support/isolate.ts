import { ENV } from './process.ts';

// The library runs Git in this process, which may itself have been started by a hook.
for (const name of Object.keys(process.env)) if (/^(GIT_|H13_)/.test(name)) delete process.env[name];
for (const [name, value] of Object.entries(ENV)) if (name.startsWith('GIT_')) process.env[name] = value;
