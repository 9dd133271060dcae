// Runs the public HTTP cache tests against conformance_client.
// Usage: node conformance.mjs PACKAGE CLIENT MANUAL
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import os from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'

const LEAST = { required: 130, optimal: 55 }
const [suite, program, manual] = process.argv.slice(2)
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-conformance-'))
process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }))
const load = name => import(pathToFileURL(path.join(suite, name)))

// The suite's server has no option for its address, and would listen on every interface.
async function startServer () {
  const listen = http.Server.prototype.listen
  let listening
  http.Server.prototype.listen = function () {
    listening = once(this, 'listening').then(() => this.address().port)
    return listen.call(this, 0, '127.0.0.1')
  }
  Object.assign(process.env, {
    npm_config_protocol: 'http',
    npm_config_port: '0',
    npm_config_pidfile: path.join(folder, 'pid')
  })
  await load('server/server.mjs')
  return `http://127.0.0.1:${await listening}`
}

const client = spawn(program, [path.join(folder, 'cache')], { stdio: ['pipe', 'pipe', 'inherit'] })
const calls = []
let input = ''
let verdict = 1
client.on('close', code => process.exit(code === 0 ? verdict : 1))

function settle ({ resolve, reject }, status, head, body) {
  if (status === 0) return reject(new Error(body))
  const headers = new Headers()
  for (const [, name, value] of head.matchAll(/^([^:]+):(.*)\n/gm)) headers.append(name, value)
  resolve({ status, statusText: '', headers, text: async () => Buffer.from(body, 'latin1').toString() })
}

client.stdout.setEncoding('latin1').on('data', piece => {
  input += piece
  for (let start; (start = input.indexOf('\n') + 1) > 0;) {
    const [id, status, headLength, bodyLength] = input.slice(0, start).split(' ').map(Number)
    const middle = start + headLength
    const end = middle + bodyLength
    if (input.length < end) return
    settle(calls[id], status, input.slice(start, middle), input.slice(middle, end))
    input = input.slice(end)
  }
})

function fetchThroughWeft (url, { method = 'GET', headers = [], body = '', cache } = {}) {
  const fields = cache === 'no-cache' ? [...headers, ['Cache-Control', 'max-age=0']] : headers
  const lines = [calls.length, method, url, ...fields.map(field => field.join(':')), '']
  client.stdin.write(lines.join('\n') + '\n', 'latin1')
  client.stdin.write(body + '\n')
  return new Promise((resolve, reject) => calls.push({ resolve, reject }))
}

// Every miss must have its reason in the manual.
function report (tests, results) {
  const reasons = fs.readFileSync(manual, 'utf8')
  const passes = id => results[id] === true && (tests.get(id).depends_on ?? []).every(passes)
  let good = true
  for (const [kind, least] of Object.entries(LEAST)) {
    const ids = Object.keys(results).filter(id => (tests.get(id).kind ?? 'required') === kind)
    const misses = ids.filter(id => !passes(id))
    console.log(`${kind}: ${ids.length - misses.length} of ${ids.length} (at least ${least})`)
    good &&= ids.length - misses.length >= least
    for (const id of misses) {
      const explained = reasons.includes('`' + id + '`')
      const why = results[id] === true ? 'a test that it depends on fails' : results[id][1]
      console.log(`  ${explained ? '' : 'NOT IN THE MANUAL '}${id}: ${why}`)
      good &&= explained
    }
  }
  return good
}

const origin = await startServer()
const { default: groups } = await load('tests/index.mjs')
const { runTests, getResults } = await load('client/runner.mjs')
await runTests(groups, fetchThroughWeft, true, origin)
const tests = new Map(groups.flatMap(group => group.tests).map(test => [test.id, test]))
verdict = report(tests, getResults()) ? 0 : 1
client.stdin.end()
