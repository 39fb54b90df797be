const fs = require('node:fs');
const { PlainError } = require('../lib/main');
const { fromRoot } = require('../lib/paths');

/**
 * The code blocks of one language between a heading and the next.
 *
 * @param {string} page In docs/, without its extension
 * @param {string} heading
 * @param {string} language
 */
function snippets(page, heading, language) {
  const section = fs
    .readFileSync(fromRoot('docs', `${page}.md`), 'utf8')
    .split(/^##+ /m)
    .find(text => text.startsWith(`${heading}\n`));
  const blocks = [...(section ?? '').matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter(match => match[1] === language)
    .map(match => match[2]);
  if (blocks.length === 0) {
    throw new PlainError(
      `docs/${page}.md has no ${language} block under "${heading}".`,
    );
  }
  return blocks;
}

/**
 * Replaces a part that must be there.
 *
 * @param {string} text
 * @param {string} part
 * @param {string} replacement
 */
function swap(text, part, replacement) {
  if (!text.includes(part)) {
    throw new PlainError(`Expected to find ${part} in:\n${text}`);
  }
  return text.replaceAll(part, () => replacement);
}

module.exports = { snippets, swap };
