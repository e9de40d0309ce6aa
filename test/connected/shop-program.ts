import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createShop } from './shop.ts';

serveStdio(() => createShop(), { legacy: process.argv[2] === 'modern' ? 'reject' : 'serve' });
