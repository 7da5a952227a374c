// Workers, the thread pool, a server on loopback, a child, and a WebAssembly trap, which is a fault that V8
// handles.
const {execFileSync} = require('child_process');
const crypto = require('crypto');
const {once} = require('events');
const http = require('http');
const {promisify} = require('util');
const {Worker, isMainThread, parentPort, workerData} = require('worker_threads');
const zlib = require('zlib');

function digestOfRows(seed) {
  const rows = Array.from({length: 40000}, (_, index) => ({index, text: `row ${index * seed}`}));
  return crypto.createHash('sha256').update(JSON.stringify(JSON.parse(JSON.stringify(rows)))).digest('hex');
}

function trap() {
  const section = (id, ...bytes) => [id, bytes.length, ...bytes];
  // (memory 1) (func (export "f") (param i32) (result i32) (i32.load (local.get 0)))
  const code = new Uint8Array([
    0, 97, 115, 109, 1, 0, 0, 0, ...section(1, 1, 96, 1, 127, 1, 127), ...section(3, 1, 0),
    ...section(5, 1, 0, 1), ...section(7, 1, 1, 102, 0, 0), ...section(10, 1, 7, 0, 32, 0, 40, 2, 0, 11)
  ]);
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(code)).exports.f(1 << 20);
  } catch (error) {
    return error.name;
  }
}

async function serve() {
  const server = http.createServer(async (request, response) => {
    response.end(await promisify(zlib.gzip)(request.url.repeat(1000)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  let bytes = 0;
  for (let turn = 0; turn < 100; ++turn) {
    const address = `http://127.0.0.1:${server.address().port}/${turn}`;
    const [response] = await once(http.get(address, {agent: false}), 'response');
    for await (const part of response.pipe(zlib.createGunzip())) bytes += part.length;
  }
  server.close();
  return bytes;
}

async function main() {
  const workers = [1, 2, 3].map(seed => once(new Worker(__filename, {workerData: seed}), 'message'));
  console.log(await Promise.all(workers), await serve(), trap());
  console.log(execFileSync('echo', ['child']).toString());
}

isMainThread ? main() : parentPort.postMessage(digestOfRows(workerData));
