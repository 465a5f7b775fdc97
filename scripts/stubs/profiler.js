// Stands in for @secretlint/profiler in the bundles. It keeps every mark for ever, and searches them all for each new one.
export const secretLintProfiler = { mark() {} };
