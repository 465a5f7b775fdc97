/** Whether one of wep's `blockedReadPatterns` covers a path, given from its root. They are not globs. */
export function isBlocked(patterns: readonly string[], path: string): boolean {
  return patterns.some((pattern) => {
    // Every kind of pattern needs its fixed text somewhere in the path, and nearly all paths lack it.
    if (!path.includes(pattern.slice(1, -1))) return false;
    const parts = path.split('/');
    if (pattern.endsWith('/')) return parts.includes(pattern.slice(0, -1)) || path.startsWith(pattern);
    if (pattern.startsWith('*.')) return parts.some((part) => part.endsWith(pattern.slice(1)));
    if (pattern.endsWith('.*')) return parts.some((part) => part.startsWith(pattern.slice(0, -1)));
    return parts.includes(pattern) || path === pattern;
  });
}
