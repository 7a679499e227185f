// The look of every page, and running text from the nodes of typesetting.py.
#let data = json("contents.json")
#let (paper-width, paper-height) = data.paper.map(side => side * 1mm)
#let (ink, muted, faint, accent) = ("#24211c", "#575144", "#d9d0bb", "#0a549f").map(rgb)

#let styled(body) = {
  set document(title: data.title)
  set text(font: data.fonts, lang: data.language, size: 10pt, fill: ink, hyphenate: false)
  set par(leading: 0.62em, spacing: 1.05em)
  set page(width: paper-width, height: paper-height, margin: (x: 16mm, top: 16mm, bottom: 18mm), footer: context {
    set text(8pt, fill: muted)
    grid(columns: (1fr, auto), data.title.clusters().slice(0, calc.min(90, data.title.clusters().len())).join(), counter(page).display())
  })
  show heading: set block(above: 1.5em, below: 0.8em)
  show heading.where(level: 1): set text(22pt)
  show heading.where(level: 2): set text(14pt)
  show heading.where(level: 3): set text(11pt)
  show link: set text(fill: accent)
  body
}

// Korean lines break between words. A run too long to be a word may break anywhere.
#let words(value) = {
  show regex("\S*\p{Hangul}\S*"): word => if word.text.clusters().len() <= 12 { box(word) } else { word }
  value
}

#let figures(it) = layout(room => {
  let gap = 4mm
  let across = calc.min(it.across, it.files.len())
  let widths = it.sizes.map(((width, height)) => calc.min(
    width * 0.23mm, (room.width - gap * (across - 1)) / across, it.tallest * 1mm * width / height,
  ))
  grid(columns: across, gutter: gap, ..it.files.zip(widths).map(((file, width)) => image(file, width: width)))
})

#let flow(it) = {
  if type(it) == str { return words(it) }
  if type(it) == array { return it.map(flow).join() }
  let (tag, parts) = (it.tag, it.body.map(flow))
  let body = [#parts.join()]
  if tag in ("h1", "h2", "h3", "h4", "h5", "h6") { heading(level: int(tag.last()), body) }
  else if tag == "p" { block(body) }
  else if tag == "small" { block(text(8.5pt, fill: muted, body)) }
  else if tag == "strong" { strong(body) }
  else if tag == "em" { emph(body) }
  else if tag == "s" { strike(body) }
  else if tag == "code" { text(font: ("DejaVu Sans Mono", ..data.fonts), size: 0.88em, body) }
  else if tag == "pre" { block(fill: luma(245), inset: 2mm, width: 100%, body) }
  else if tag == "a" and it.at("href", default: "").contains(":") { link(it.href, body) }
  else if tag == "br" { linebreak() }
  else if tag == "hr" { line(length: 100%, stroke: 0.5pt + faint) }
  else if tag == "ul" { list(spacing: 0.8em, ..parts.map(part => [#part])) }
  else if tag == "ol" { enum(spacing: 0.8em, start: int(it.at("start", default: 1)), ..parts.map(part => [#part])) }
  else if tag == "blockquote" { block(stroke: (left: 2pt + rgb("#b0126e")), inset: (left: 3mm, y: 1mm), body) }
  else if tag == "lead" { block(sticky: true, body) }
  else if tag == "figures" { figures(it) }
  else if tag == "log" { block(text(7pt, fill: muted, body)) }
  else if tag == "ruler" { block(width: 50mm, height: 1.5mm, stroke: (top: none, rest: 0.6pt + ink)) }
  else if tag == "table" {
    let count = it.headings.len()
    set text(size: if count > 12 { 6pt } else if count > 7 { 7.5pt } else { 9pt })
    table(
      columns: if it.shares == () { count } else { it.shares.map(share => if share == 0 { auto } else { share * 1fr }) },
      align: (column, _) => if column in it.numeric { right } else { left },
      stroke: (_, row) => (bottom: if row == 0 { 0.7pt + muted } else { 0.4pt + faint }),
      inset: (x: 0.55em, y: 0.5em),
      table.header(..it.headings.map(heading => strong(words(heading)))),
      ..parts.map(part => [#part]),
    )
  } else { body }
}
