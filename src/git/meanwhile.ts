/**
 * Loads code once the Git commands that were just asked for have started, so that the two overlap.
 * For a hook, loading takes as long as all of Git's work.
 */
export function meanwhile<T>(load: () => Promise<T>): Promise<T> {
  const loading = new Promise((resolve) => setImmediate(resolve)).then(load);
  // If Git fails first, nobody waits for this.
  loading.catch(() => undefined);
  return loading;
}
