// Runs the JavaScript of a promptfoo configuration, one call at a time. It needs only Node 18.

const { createRequire } = require("node:module");
const { resolve } = require("node:path");
const { pathToFileURL } = require("node:url");

/**
 * @typedef {object} Call
 * @property {string} role What the code is for, such as "assertion".
 * @property {string} [code] Code that is written in the configuration.
 * @property {string} [file]
 * @property {string | null} [function]
 * @property {any[]} arguments
 * @property {Record<string, string>} env
 */

const write = process.stdout.write.bind(process.stdout);
/** @type {Map<string, Function>} */
const loaded = new Map();

/** @param {string} body */
function isValid(body) {
  try {
    return Boolean(new Function(body));
  } catch {
    return false;
  }
}

/**
 * One line is an expression, which declarations may precede. Several lines return for themselves.
 * @param {string} code
 */
function assertionBody(code) {
  if (code.trimEnd().includes("\n")) return code;
  const line = code.trim().replace(/;+$/, "");
  if (!/^(const|let|var)\s/.test(line)) return `return ${line}`;
  for (let end = line.lastIndexOf(";"); end > 0; end = line.lastIndexOf(";", end - 1)) {
    const [declarations, last] = [line.slice(0, end + 1), line.slice(end + 1)];
    if (isValid(declarations)) return `${declarations} return ${last}`;
  }
  return line;
}

/** @param {Call} call */
function compiled({ role, code = "" }) {
  if (role === "assertion") return new Function("output", "context", assertionBody(code));
  if (role === "status") return /=>|^\s*function/.test(code) ? new Function(`return ${code}`)() : new Function("status", `return ${code}`);
  if (role === "response") {
    const isFunction = /^(\(.*?\)\s*=>|function\s*\(.*?\))/.test(code.trim());
    return new Function("json", "text", "context", `return (${code.trim()})${isFunction ? "(json, text, context)" : ""}`);
  }
  return new Function(role === "variables" ? "vars" : "output", "context", code.includes("\n") ? code : `return ${code}`);
}

/** @param {Call} call */
async function imported({ role, file = "", function: name, arguments: [, options] }) {
  const module = await import(pathToFileURL(resolve(file)).href);
  const main = module.default?.default ?? module.default;
  const owner = name && [main, module].find((exported) => exported?.[name]);
  const found = name ? owner?.[name] : main;
  if (role === "provider" && typeof found === "function") {
    const provider = found.prototype?.callApi || /^class\b/.test(String(found)) ? new found(options) : { callApi: found };
    return (/** @type {any[]} */ ...[prompt, , context]) => provider.callApi(prompt, context, {});
  }
  if (typeof found !== "function") throw new Error(`${file} exports no function ${name ?? "by default"}`);
  return found.bind(owner);
}

/** @param {any} error */
function described(error) {
  return error instanceof Error ? `${error.name}: ${error.message}` : String(error);
}

/**
 * Returns a list that gains the path of each withheld field that a script reads. Such a script gets no verdict.
 * @param {any} context
 */
function watchWithheld(context) {
  /** @type {string[]} */
  const wanted = [];
  for (const path of context?.$withheld ?? []) {
    const holder = path.slice(0, -1).reduce((/** @type {any} */ part, /** @type {string} */ key) => part[key], context);
    const set = (/** @type {any} */ value) => Object.defineProperty(holder, path.at(-1), { value, enumerable: true, writable: true });
    Object.defineProperty(holder, path.at(-1), { get: () => void wanted.push(path.join(".")), set, configurable: true });
  }
  delete context?.$withheld;
  return wanted;
}

/**
 * What the code throws is a result. What keeps it from running at all is an error.
 * @param {Call} call
 */
async function run(call) {
  Object.assign(process.env, call.env);
  const key = JSON.stringify([call.role, call.code, call.file, call.function, call.role === "provider" && call.arguments[1]]);
  if (!loaded.has(key)) loaded.set(key, call.file ? await imported(call) : compiled(call));
  const wanted = watchWithheld(call.arguments[1]);
  try {
    return { returned: (await loaded.get(key)?.(...call.arguments)) ?? null };
  } catch (/** @type {any} */ error) {
    if (/MODULE_NOT_FOUND/.test(error?.code)) throw error;
    return { threw: described(error) };
  } finally {
    if (wanted.length) throw new ReferenceError(`context.${wanted[0]} is not available in specprobe`);
  }
}

/** Code that is written in a configuration finds `require` here. */
function greet() {
  Object.assign(process, { mainModule: { require: createRequire(resolve("promptfooconfig.js")) } });
  return null;
}

/** Half a surrogate pair, which slicing a text can leave, has no place in UTF-8. */
function wellFormed(/** @type {string} */ _, /** @type {any} */ value) {
  return typeof value === "string" ? Buffer.from(value).toString() : value;
}

/** Node's own reader would also end a line at U+2028, which a text may hold. */
async function* lines() {
  let unfinished = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const parts = chunk.split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop();
    yield* parts;
  }
}

async function serve() {
  let isGreeted = false;
  for await (const line of lines()) {
    if (!line) process.exit(0);
    let reply;
    try {
      const request = JSON.parse(line);
      reply = JSON.stringify({ value: isGreeted ? await run(request) : greet() }, wellFormed);
    } catch (error) {
      reply = JSON.stringify({ error: described(error) }, wellFormed);
    }
    isGreeted = true;
    write(`\n\x1e${reply}\n`);
  }
  setTimeout(() => process.exit(1), 1000);
}

serve();
