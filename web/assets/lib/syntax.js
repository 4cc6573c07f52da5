// Syntax colour: comments, strings, numbers and keywords, for the languages of a table. It only cuts text into
// pieces, so a wrong guess costs a colour and never a character.

/** @typedef {{text: string, kind?: string}} Token */
/** @typedef {{files: RegExp, comment: RegExp[], string: RegExp[], keywords: string, name?: RegExp, flags?: string}} Language */

const slashes = [/\/\/.*/, /\/\*[^]*?(?:\*\/|(?![^]))/];
const hash = [/(?<!\S)#.*/];
const double = /"(?:\\.|[^"\\\n])*"/;
const single = /(?<![\w'])'(?:\\.|[^'\\\n])*'/;
const character = /'(?:\\.[^'\n]{0,8}|[^'\\\n])'/;
const backticks = /`[^`]*`/;
const triple = /"""[^]*?"""|'''[^]*?'''/;
const flow = 'break case continue default else false for if return switch true while';
const classes = `${flow} catch class const do enum extends finally import interface new null private protected public static super this throw try void`;
const call = /\b[A-Za-z_]\w*(?=\()/;

/** @type {Language[]} */
const languages = [
  { files: /\.go$/, comment: slashes, string: [double, character, backticks],
    keywords: `${flow} chan const defer fallthrough func go goto import interface iota map nil package range select struct type var` },
  { files: /\.([cm]?[jt]sx?)$/, comment: slashes, string: [double, single, backticks],
    keywords: `${classes} as async await delete export from function implements in instanceof let of type typeof undefined var yield` },
  { files: /\.(java|kts?|scala|cs|swift|dart|groovy|gradle)$/, comment: slashes, string: [triple, double, single],
    keywords: `${classes} abstract async await boolean final fun func guard implements in int is let namespace nil object override
      package string struct throws using val var when` },
  { files: /\.(c|h|cc|cpp|cxx|hpp|m|proto)$/, comment: slashes, string: [double, character],
    keywords: `${classes} auto bool char define double endif extern float goto ifdef ifndef include int long message namespace nullptr
      sizeof struct template typedef union unsigned using virtual` },
  { files: /\.rs$/, comment: slashes, string: [double, character],
    keywords: `${flow} as async await const crate dyn enum fn impl in let loop match mod move mut pub ref self Self static struct trait
      type unsafe use where` },
  { files: /\.php$/, comment: [...slashes, ...hash], string: [double, single], keywords: `${classes} as echo fn foreach function namespace use` },
  { files: /\.pyi?$/, comment: hash, string: [triple, double, /'(?:\\.|[^'\\\n])*'/],
    keywords: `False None True and as assert async await break class continue def del elif else except finally for from global if import
      in is lambda not or pass raise return try while with yield` },
  { files: /(\.(rb|rake|exs?)|Gemfile|Rakefile)$/, comment: hash, string: [double, single],
    keywords: 'begin case class def defmodule do else elsif end ensure false if module nil require rescue return self true unless when while yield' },
  { files: /(\.(sh|bash|zsh|mk)|Makefile|Dockerfile)$/, comment: hash, string: [double, single], name: /\$\{?\w+\}?/,
    keywords: 'case do done elif else esac exit export fi for function if in local return set then while CMD COPY ENV FROM RUN WORKDIR' },
  { files: /\.sql$/, comment: [/--.*/, slashes[1]], string: [single], flags: 'i',
    keywords: `add alter and as by create default delete drop exists foreign from group having in index insert into is join key left limit
      not null on or order primary references select set table union unique update values where with` },
  { files: /\.(ya?ml|toml|ini)$/, comment: hash, string: [double, single], name: /\b[\w.-]{1,80}(?=:\s|:$| ?= )/, keywords: 'false null true' },
  { files: /\.json[c5]?$/, comment: slashes, string: [double], name: /"[^"\n]*"(?=:)/, keywords: 'false null true' },
  { files: /\.(css|scss|less)$/, comment: [slashes[1]], string: [double, single], name: /[\w-]{1,80}(?=: )/, keywords: 'import important media' },
  { files: /\.(html?|xml|svg|vue|svelte)$/, comment: [/<!--[^]*?(?:-->|(?![^]))/], string: [double], name: /(?<=<\/?)[\w:-]+/, keywords: 'doctype' },
];

/** @param {Language} language */
function patternOf({ comment, string, keywords, name = call, flags = '' }) {
  const kinds = {
    comment, keyword: [new RegExp(`\\b(?:${keywords.split(/\s+/).join('|')})\\b`)], name: [name], string, number: [/\b\d[\w.]*/],
  };
  const groups = Object.entries(kinds).map(([kind, patterns]) => `(?<${kind}>${patterns.map(each => each.source).join('|')})`);
  return new RegExp(groups.join('|'), `gm${flags}`);
}

/** A longer line is made by a machine, and is not worth the time. */
const longestLine = 2000;

/**
 * Cuts consecutive lines of a file into tokens, line by line.
 * @param {string} path
 * @param {string[]} lines
 * @returns {Token[][]}
 */
export function tokenize(path, lines) {
  const language = languages.find(({ files }) => files.test(path));
  if (!language || lines.length === 0 || lines.some(line => line.length > longestLine)) return lines.map(text => [{ text }]);
  const source = lines.join('\n');
  /** @type {Token[][]} */
  const tokens = [[]];
  const add = (/** @type {string} */ piece, /** @type {string} */ kind) => piece.split('\n').forEach((text, i) => {
    if (i > 0) tokens.push([]);
    if (text) tokens.at(-1).push({ text, kind });
  });
  let end = 0;
  for (const match of source.matchAll(patternOf(language))) {
    add(source.slice(end, match.index), undefined);
    add(match[0], Object.keys(match.groups).find(kind => match.groups[kind]));
    end = match.index + match[0].length;
  }
  add(source.slice(end), undefined);
  return tokens;
}
