import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createTransport } from 'nodemailer';
import PostalMime from 'postal-mime';
import { onTestFinished } from 'vitest';

const [DOVECOT, EXIM] = ['/usr/sbin/dovecot', '/usr/sbin/exim4'];

/** Whether Debian's dovecot-imapd and exim4-daemon-light are installed. Skip mail tests without them. */
export const hasMailServer = [DOVECOT, '/usr/lib/dovecot/imap', EXIM].every(existsSync);

const OWNER = 'owner@beckon.test';
const PASSWORD = 'p@ss/w0rd#7';

/** Neither server handles mail as root. */
const identity = () => (userInfo().uid === 0 ? { uid: 65534, gid: 65534, username: 'nobody' } : userInfo());

const dovecotConfig = (dir, port, tls, { uid, gid, username }) => `
base_dir = ${dir}/run
state_dir = ${dir}/run
log_path = /dev/stderr
info_log_path = /dev/null
protocols = imap
listen = 127.0.0.1
${tls ? `ssl_cert = <${dir}/cert.pem\nssl_key = <${dir}/key.pem` : 'ssl = no'}
auth_failure_delay = 0
default_internal_user = ${username}
default_login_user = ${username}
default_internal_group = ${execFileSync('id', ['-gn', username]).toString().trim()}
first_valid_uid = 1
mail_location = maildir:${dir}/inbox
mail_fsync = never
passdb {
  driver = passwd-file
  args = ${dir}/users
}
userdb {
  driver = static
  args = uid=${uid} gid=${gid} home=${dir}
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
  inet_listener imaps {
    port = 0
  }
}
`;

// Its only router files every message in a folder, so it cannot relay.
const eximConfig = (dir, port, tls, { uid, gid }) => `
primary_hostname = beckon.test
exim_user = ${uid}
exim_group = ${gid}
spool_directory = ${dir}/spool
log_file_path = ${dir}/exim-%s.log
local_interfaces = 127.0.0.1
daemon_smtp_ports = ${port}
keep_environment =
deliver_drop_privilege = true
smtp_accept_max = 0
host_lookup =
${tls ? `tls_certificate = ${dir}/cert.pem\ntls_privatekey = ${dir}/key.pem` : 'tls_advertise_hosts ='}
acl_smtp_rcpt = recipient
begin acl
recipient:
  deny domains = refused.test
  defer domains = busy.test
  accept authenticated = *
begin routers
everything:
  driver = accept
  transport = folder
begin transports
folder:
  driver = appendfile
  directory = ${dir}/sent
  maildir_format
  envelope_to_add
begin authenticators
plain:
  driver = plaintext
  public_name = PLAIN
  server_prompts = :
  server_condition = \${if and {{eq{$auth2}{${OWNER}}}{eq{$auth3}{${PASSWORD}}}}}
`;

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function greets(port) {
  const socket = createConnection(port, '127.0.0.1');
  return once(socket, 'data')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/**
 * Real IMAP (Dovecot) and SMTP (Exim) servers on loopback. The caller must `close()` them.
 * SMTP refuses `…@refused.test` and defers `…@busy.test`. With `tls`, both offer STARTTLS with a home-made certificate.
 */
export async function startMailServer({ tls = false } = {}) {
  const user = identity();
  const dir = mkdtempSync(join(tmpdir(), 'beckon-mail-'));
  const [imapPort, smtpPort] = await freePorts(2);
  for (const folder of ['inbox/cur', 'inbox/new', 'inbox/tmp', 'sent/new', 'spool/input']) {
    mkdirSync(join(dir, folder), { recursive: true });
  }
  if (tls) {
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=beckon.test';
    const files = '-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem';
    execFileSync('openssl', `${request} ${files}`.split(' '), { cwd: dir, stdio: 'ignore' });
  }
  writeFileSync(join(dir, 'users'), `${OWNER}:{PLAIN}${PASSWORD}\n`);
  writeFileSync(join(dir, 'dovecot.conf'), dovecotConfig(dir, imapPort, tls, user));
  writeFileSync(join(dir, 'exim.conf'), eximConfig(dir, smtpPort, tls, user));
  for (const path of ['', ...readdirSync(dir, { recursive: true })]) chownSync(join(dir, path), user.uid, user.gid);

  let output = '';
  const children = [
    [DOVECOT, '-F', '-c', join(dir, 'dovecot.conf')],
    [EXIM, '-bdf', '-C', join(dir, 'exim.conf')],
  ].map(([command, ...args]) => {
    const child = spawn(command, args, { uid: user.uid, gid: user.gid, cwd: dir, stdio: ['ignore', 'ignore', 'pipe'] });
    child.stderr.on('data', (text) => {
      output += text;
    });
    return { child, exited: once(child, 'exit') };
  });
  async function close() {
    for (const { child } of children) child.kill();
    await Promise.all(children.map(({ exited }) => exited));
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
  while (!((await greets(imapPort)) && (await greets(smtpPort)))) {
    if (children.some(({ child }) => child.exitCode !== null)) {
      await close();
      throw new Error(`The mail servers did not start:\n${output}`);
    }
    await setTimeout(25);
  }

  const login = `${encodeURIComponent(OWNER)}:${encodeURIComponent(PASSWORD)}@127.0.0.1`;
  let planted = 0;
  return {
    owner: OWNER,
    password: PASSWORD,
    certificate: tls && readFileSync(join(dir, 'cert.pem')),
    /** The environment that points Beckon at both. */
    env: {
      BECKON_IMAP_URL: `imap://${login}:${imapPort}`,
      BECKON_SMTP_URL: `smtp://${login}:${smtpPort}`,
      BECKON_OWNER_EMAIL: OWNER,
    },
    /** All that SMTP has accepted, oldest first: `{ to (the envelope's), from, subject, text, html, raw }`. */
    async sent() {
      while (readdirSync(join(dir, 'spool/input')).length) await setTimeout(10);
      const names = readdirSync(join(dir, 'sent/new')).sort(new Intl.Collator('en', { numeric: true }).compare);
      return Promise.all(
        names.map(async (name) => {
          const raw = readFileSync(join(dir, 'sent/new', name), 'utf8');
          const { headers, from, subject, text, html } = await PostalMime.parse(raw);
          const to = headers.find(({ key }) => key === 'envelope-to').value;
          return { to, from: from.address, subject, text: text?.trimEnd(), html, raw };
        }),
      );
    },
    /** Puts a message in the inbox: Nodemailer's fields (`from`, `subject`, `text`, `html`, `raw`, …) and `seen`. */
    async plant({ seen = false, ...fields }) {
      const composer = createTransport({ streamTransport: true, buffer: true });
      const raw = fields.raw ?? (await composer.sendMail({ from: 'ann@example.test', to: OWNER, ...fields })).message;
      const name = `${1_000_000_000 + ++planted}.test:2,${seen ? 'S' : ''}`;
      writeFileSync(join(dir, 'inbox/tmp', name), raw);
      renameSync(join(dir, 'inbox/tmp', name), join(dir, 'inbox/cur', name));
    },
    /** How many messages of the inbox are unread. */
    unread: () => readdirSync(join(dir, 'inbox/cur')).filter((name) => !/:2,.*S/.test(name)).length,
    close,
  };
}

/** Servers that are closed when the current test ends. */
export async function mailServer(options) {
  const server = await startMailServer(options);
  onTestFinished(server.close);
  return server;
}
