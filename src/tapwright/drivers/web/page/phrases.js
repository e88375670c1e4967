// From scraps of inline text to the texts that a person reads as one.

const PROSE = new Set("p h1 h2 h3 h4 h5 h6 label button summary pre blockquote figcaption legend".split(" "));
const BREAK = { text: " " };
const range = new Range();

/** Turns each run of inline pieces into texts, and leaves the other nodes between them. */
function assemble(pieces, { scrap: { holder } }) {
  const nodes = [];
  let run = [];
  const flush = () => {
    if (!run.length) return;
    nodes.push(...phrases(run, holder, pieces.length > run.length));
    run = [];
  };
  for (const piece of pieces) {
    if (piece.source && !run.length && !/\S/.test(piece.text)) continue;
    if (piece.source || piece === BREAK || piece.phrase?.length) {
      run.push(piece);
    } else {
      flush();
      nodes.push(piece);
    }
  }
  flush();
  return nodes;
}

/** A sentence is one text, with its links as children. Spans that merely stand side by side stay apart. */
function phrases(run, holder, among) {
  const links = run.filter((piece) => piece.phrase);
  const scraps = run.filter((piece) => piece.source && piece.text.trim());
  if (!scraps.length) return links;
  const separators = scraps.every((scrap) => /^[\s/|·•›»>,]*$/.test(scrap.text));
  if (separators && (links.length || among)) return links;
  if (PROSE.has(holder.localName) || scraps.some((scrap) => scrap.bare && hasWords(scrap.text))) {
    const whole = textNode(
      run.flatMap((piece) => piece.phrase ?? piece),
      scraps,
    );
    const named = Map.groupBy(
      scraps.filter((scrap) => !scrap.bare && idOf(scrap.element)),
      (scrap) => scrap.element,
    );
    whole.children = [
      ...links,
      ...[...named.values()]
        .filter((part) => part.length < scraps.length)
        .map((part) => textNode(part, part)),
    ];
    return [whole];
  }
  const parts = Map.groupBy(run, (piece) => (piece.source ? outermostSpan(piece.element, holder) : piece));
  return [...parts.values()].flatMap((part) => {
    const worded = part.filter((piece) => scraps.includes(piece));
    return part[0].phrase ? part : worded.length ? textNode(part, worded) : [];
  });
}

/** The widest inline element around a scrap that has words of its own, else the scrap's parent. */
function outermostSpan(element, holder) {
  let span = element;
  for (let each = element; each && each !== holder; each = parentOf(each)) {
    if (records.get(each)?.text.trim()) span = each;
  }
  return span;
}

function textNode(all, scraps) {
  let element = scraps[0].holder;
  while (!scraps.every((scrap) => isWithin(scrap.holder, element))) element = parentOf(element);
  const node = draft(element, { role: "text", shown: true, words: true, clip: scraps[0].clip });
  node.text = tidy(all.map((piece) => piece.text).join(""));
  node.serial = max(...scraps.map((scrap) => recordOf(scrap.element).serial));
  for (const scrap of scraps) {
    range.selectNode(scrap.source);
    for (const rect of range.getClientRects()) {
      const line = boxOf(rect);
      const box = overlap(line, scrap.clip);
      node.box = node.box ? union(node.box, line) : line;
      if (isRoomy(box)) node.boxes.push(box);
    }
  }
  return node;
}
