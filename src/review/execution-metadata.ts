import type { Change } from '../files/tree.js';

/** What is known of a task's sidecar on the two sides of a change. Each side is valid or not by its own tree. */
export interface SidecarFacts {
  wasValid: boolean;
  isValid: boolean;
  folderExistsOnBothSides: boolean;
}

/** Whether a change to a reviewed task's sidecar is execution metadata, which needs no review. Nothing else is. */
export function isExecutionMetadata({ before, after }: Change, facts: SidecarFacts): boolean {
  return (!before || facts.wasValid) && (!after || facts.isValid) && facts.folderExistsOnBothSides;
}
