/** Reports that `done` of `total` items are finished in a step, such as `Copying files`. */
export type ReportProgress = (step: string, done: number, total: number) => void;

export interface ProgressOption {
  /** This is called from time to time during work that can take seconds. */
  onProgress?: ReportProgress | undefined;
}
