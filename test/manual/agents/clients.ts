// How to start each real client for one prompt, with a new home folder and a model at `url`.
import { join } from 'node:path';
import { json } from '../../support/records.ts';

export const PACKAGES = ['@anthropic-ai/claude-code', '@openai/codex', '@google/gemini-cli', '@github/copilot'];

const PROMPT = 'Say hello.';
const KEY = 'dummy';

const codexConfig = (url, project) => `model = "test"
model_provider = "local"
[model_providers.local]
name = "local"
base_url = "${url}/v1"
wire_api = "responses"
[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`;

export const clients = (modules) => ({
  claude: (url) => ({
    // Without its install script, the main package has no binary of its own.
    command: [join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`), '-p', PROMPT],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  }),
  codex: (url, project) => ({
    command: [join(modules, '.bin/codex'), 'exec', '--dangerously-bypass-hook-trust', PROMPT],
    home: { '.codex/config.toml': codexConfig(url, project) },
  }),
  gemini: (url) => ({
    command: [join(modules, '.bin/gemini'), '-m', 'test', '-p', PROMPT],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    home: {
      '.gemini/settings.json': json({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      }),
    },
  }),
  copilot: (url) => ({
    command: [join(modules, '.bin/copilot'), '-p', PROMPT],
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: 'test',
      COPILOT_ALLOW_ALL: 'true',
    },
  }),
});
