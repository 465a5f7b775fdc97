/** How one agent's client differs from the others. */
export interface Client {
  title: string;
  /** The project's file that lists the hooks. */
  settings: string;
  skills: string;
  /** `grouped` is Claude Code's form of settings and answers, which Codex and Gemini CLI share. `flat` is Copilot's. */
  form: 'grouped' | 'flat';
  events: Record<AgentHook, string>;
  timeoutUnitMs: number;
  /** The variable that names the project, for a client whose hooks follow the agent into other folders. */
  projectVariable?: string;
  /** What the user must still do after `install`. */
  advice?: string;
}

export const AGENT_HOOKS = ['session-start', 'stop'] as const;
export type AgentHook = (typeof AGENT_HOOKS)[number];

export const AGENTS = ['claude', 'codex', 'gemini', 'copilot'] as const;
export type Agent = (typeof AGENTS)[number];

export const CLIENTS: Record<Agent, Client> = {
  claude: {
    title: 'Claude Code',
    settings: '.claude/settings.json',
    skills: '.claude/skills',
    form: 'grouped',
    events: { 'session-start': 'SessionStart', stop: 'Stop' },
    timeoutUnitMs: 1000,
    projectVariable: 'CLAUDE_PROJECT_DIR',
  },
  codex: {
    title: 'Codex',
    settings: '.codex/hooks.json',
    skills: '.agents/skills',
    form: 'grouped',
    events: { 'session-start': 'SessionStart', stop: 'Stop' },
    timeoutUnitMs: 1000,
    advice: 'Codex silently skips new hooks until you trust them. Start it in this project, and run /hooks.',
  },
  gemini: {
    title: 'Gemini CLI',
    settings: '.gemini/settings.json',
    skills: '.agents/skills',
    form: 'grouped',
    events: { 'session-start': 'SessionStart', stop: 'AfterAgent' },
    timeoutUnitMs: 1,
  },
  copilot: {
    title: 'Copilot CLI',
    settings: '.github/hooks/continuation-guard.json',
    skills: '.agents/skills',
    form: 'flat',
    events: { 'session-start': 'sessionStart', stop: 'agentStop' },
    timeoutUnitMs: 1000,
  },
};
