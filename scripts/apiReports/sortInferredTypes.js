const ts = require('typescript');

/**
 * A node's text, with the members of its unions and object types sorted.
 *
 * @param {ts.Node} node
 * @returns {string}
 */
function sorted(node) {
  if (ts.isUnionTypeNode(node)) {
    return node.types.map(sorted).sort().join(' | ');
  }
  if (ts.isTypeLiteralNode(node)) {
    return `{${['', ...node.members.map(sorted).sort()].join('\n')}}`;
  }
  return rewriteChildren(node, sorted);
}

/**
 * @param {ts.Node} node
 * @param {(child: ts.Node) => string} rewrite
 */
function rewriteChildren(node, rewrite) {
  const source = node.getSourceFile().text;
  let text = '';
  let position = ts.isSourceFile(node) ? 0 : node.getStart();
  node.forEachChild(child => {
    text += source.slice(position, child.getStart()) + rewrite(child);
    position = child.end;
  });
  return text + source.slice(position, node.end);
}

/**
 * TypeScript lists the members of an inferred type in the order in which it met
 * them, which differs between a full build and an incremental one. This sorts
 * them in each constant of a report, so that one API always has one report.
 *
 * @param {string} report
 */
function sortInferredTypes(report) {
  return report.replace(/(?<=^```ts\n).*(?=^```)/ms, code =>
    rewriteChildren(
      ts.createSourceFile('report.d.ts', code, ts.ScriptTarget.Latest, true),
      node => (ts.isVariableStatement(node) ? sorted(node) : node.getText()),
    ),
  );
}

module.exports = { sortInferredTypes };
