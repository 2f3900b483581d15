// A model's or a person's Markdown. It becomes elements and never HTML, loads nothing and links to nothing.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { withoutCodes } from "./plain-text.ts";

/** Some texts take the lexer quadratic time. A longer one is shown as it was written. */
const LONGEST_MARKDOWN = 50_000;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', nbsp: "\u00a0" }));

const drawAll = (tokens: readonly Token[]): ComponentChildren =>
  tokens.map((token, index) => <Fragment key={index}>{draw(token as MarkedToken)}</Fragment>);

function draw(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return token.raw.trim() && <p>{token.raw}</p>;
    case "paragraph":
      return <p>{drawAll(token.tokens)}</p>;
    // The page's own headings keep their order, whatever level a text begins at.
    case "heading":
      return <p class="heading">{drawAll(token.tokens)}</p>;
    case "blockquote":
      return <blockquote>{drawAll(token.tokens)}</blockquote>;
    case "code":
      return <pre tabIndex={0}>{token.text}</pre>;
    case "list": {
      const items = token.items.map((item, index) => <li key={index}>{drawAll(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table":
      return <Table {...token} />;
    case "hr":
      return <hr />;
    case "br":
      return <br />;
    case "strong":
      return <strong>{drawAll(token.tokens)}</strong>;
    case "em":
      return <em>{drawAll(token.tokens)}</em>;
    case "del":
      return <del>{drawAll(token.tokens)}</del>;
    case "codespan":
      return <code>{token.text}</code>;
    case "escape":
      return token.text;
    case "text":
      if (token.tokens) return drawAll(token.tokens);
      return token.text.replace(/&(\w+);/g, (raw, name: string) => ENTITIES.get(name) ?? raw);
    // HTML, links, images and a task list's boxes stay as they were written. A link's words could hide an
    // address that carries the project's text away, and a drawn tick would look like ours.
    default:
      return "block" in token && token.block ? <p>{token.raw.trim()}</p> : token.raw;
  }
}

function Table({ header, rows }: Tokens.Table): VNode {
  return (
    <table tabIndex={0}>
      <tbody>
        {[header, ...rows].map((cells, row) => (
          <tr key={row}>
            {cells.map(({ tokens, text }, column) => {
              const Cell = row === 0 && text !== "" ? "th" : "td";
              return <Cell key={column}>{drawAll(tokens)}</Cell>;
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function drawText(text: string): ComponentChildren {
  try {
    if (text.length <= LONGEST_MARKDOWN) return drawAll(Lexer.lex(text));
  } catch {
    // It is nested too deeply.
  }
  return <p>{text}</p>;
}

export function Markdown({ text }: { text: string }): VNode {
  return <div class="markdown">{useMemo(() => drawText(withoutCodes(text)), [text])}</div>;
}
