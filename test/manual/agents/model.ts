// A model that answers "Done." to everything, in the four clients' streaming protocols, and keeps each request.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const ANSWER = 'Done.';

const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
const unnamed = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

function anthropic(id) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  return named([
    { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'test', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: ANSWER } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ]);
}

function responses(id) {
  const item = { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: ANSWER }] };
  return named([
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ]);
}

function gemini() {
  return unnamed([{ candidates: [{ content: { role: 'model', parts: [{ text: ANSWER }] }, finishReason: 'STOP' }] }]);
}

function chat(id) {
  const chunk = (choice) => ({
    id,
    object: 'chat.completion.chunk',
    model: 'test',
    choices: [{ index: 0, ...choice }],
  });
  const first = chunk({ delta: { role: 'assistant', content: ANSWER } });
  return `${unnamed([first, chunk({ delta: {}, finish_reason: 'stop' })])}data: [DONE]\n\n`;
}

const PROTOCOLS = {
  '/v1/messages': anthropic,
  '/v1/responses': responses,
  ':streamGenerateContent': gemini,
  '/v1/chat/completions': chat,
};

export async function startModel() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [path] = request.url.split('?');
    const stream = Object.entries(PROTOCOLS).find(([ending]) => path.endsWith(ending))?.[1];
    if (!stream) return response.writeHead(404).end();
    requests.push(body);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(stream(`msg_${requests.length}`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}
