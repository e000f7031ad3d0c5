// Talks to the proxy at argv[2] through the vendors' SDKs. The upstream echoes
// what stands between « and », so each answer must be the text in argv[3].
import assert from "node:assert/strict";

import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

const [base, text] = process.argv.slice(2);
const openai = new OpenAI({ baseURL: `${base}/v1`, apiKey: "test", maxRetries: 0 });
const anthropic = new Anthropic({ baseURL: base, apiKey: "test", maxRetries: 0 });

const model = "test-model";
const question = { role: /** @type {const} */ ("user"), content: `Repeat «${text}»` };

/**
 * @param {unknown} prose
 * @param {unknown} input The tool call's arguments.
 */
function check(prose, input) {
  assert.equal(prose, text);
  assert.deepEqual(input, { body: text });
}

/** @param {OpenAI.ChatCompletion} completion */
function checkCompletion(completion) {
  const { message } = completion.choices[0];
  const call = message.tool_calls?.[0];
  assert(call?.type === "function");
  check(message.content, JSON.parse(call.function.arguments));
  return message;
}

async function chatCompletions() {
  const answer = checkCompletion(await openai.chat.completions.create({ model, messages: [question] }));
  const result = { role: /** @type {const} */ ("tool"), tool_call_id: "call_1", content: text };
  const stream = openai.chat.completions.stream({ model, messages: [question, answer, result] });
  checkCompletion(await stream.finalChatCompletion());
}

async function responses() {
  const first = await openai.responses.create({ model, input: question.content });
  assert(first.output[1].type === "function_call");
  check(first.output_text, JSON.parse(first.output[1].arguments));

  let prose = "";
  let input = "";
  await openai.responses
    .stream({ model, previous_response_id: first.id, input: [question] })
    .on("response.output_text.delta", (event) => (prose += event.delta))
    .on("response.function_call_arguments.delta", (event) => (input += event.delta))
    .finalResponse();
  check(prose, JSON.parse(input));
}

/** @param {Anthropic.Message} message */
function checkMessage({ content: [prose, call] }) {
  assert(prose.type === "text" && call.type === "tool_use");
  check(prose.text, call.input);
}

async function messages() {
  const answer = await anthropic.messages.create({ model, max_tokens: 99, system: text, messages: [question] });
  checkMessage(answer);
  const stream = anthropic.messages.stream({
    model,
    max_tokens: 99,
    messages: [
      question,
      { role: "assistant", content: answer.content },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "toolu_1", content: text }] },
    ],
  });
  checkMessage(await stream.finalMessage());
}

async function refusals() {
  await assert.rejects(openai.embeddings.create({ model, input: text }), { status: 404, message: /picket cordon/ });
  const image = { type: /** @type {const} */ ("url"), url: "https://example.com/scan.png" };
  await assert.rejects(
    anthropic.messages.create({ model, max_tokens: 9, messages: [{ role: "user", content: [{ type: "image", source: image }] }] }),
    { status: 400, message: /--allow-media/ },
  );
}

await chatCompletions();
await responses();
await messages();
await refusals();
