// The pages of a print-and-play kit. Every place comes worked out from imposition.py.
#import "flow.typ": *
#show: styled

// Text at the largest size at which it fits, so that none is ever cut off.
#let fitted(body, width, height, largest, whole-words: "") = context {
  let size = largest
  let too-wide(size) = whole-words.split().any(word => measure(text(size, weight: "bold", word)).width > width)
  while size > 1pt and (measure(text(size, body), width: width).height > height or (size > largest / 2 and too-wide(size))) {
    size *= 0.95
  }
  block(width: width, height: height, align(center + horizon, text(size, body)))
}

#let front(face, width, height) = {
  if face.whole != "" { return image(face.whole, width: width, height: height, fit: "contain") }
  let unit = calc.min(width / 63, height / 70)  // a millimetre, on a poker card
  let (edge, band) = (3 * unit, 11 * unit)
  let inner = width - 2 * edge
  let colour = rgb(face.colour)
  let has-words = face.texts.len() + face.facts.len() > 0
  let has-foot = face.attack != "" or face.health != "" or face.symbol != ""
  let at(x, y, body) = place(top + left, dx: x, dy: y, body)
  set par(leading: 0.45em, spacing: 0.8em)
  set text(top-edge: 0.8em, bottom-edge: -0.05em)

  at(edge, edge, rect(width: inner, height: band, radius: 1.5 * unit, fill: colour))
  let indent = if face.cost == "" { 0mm } else { band - unit }
  if face.cost != "" {
    at(edge + 1.5 * unit, edge + 1.5 * unit, circle(radius: 4 * unit, fill: white))
    at(edge + 2.3 * unit, edge + 2.5 * unit, fitted(strong(face.cost), 6.4 * unit, 6 * unit, 5 * unit, whole-words: face.cost))
  }
  let title = text(fill: rgb(face.lettering), strong(words(face.title)))
  at(edge + indent + unit, edge + unit, fitted(title, inner - indent - 2 * unit, band - 2 * unit, 4.6 * unit, whole-words: face.title))

  let y = edge + band + 1.5 * unit
  if face.kind != "" {
    at(edge, y, fitted(text(fill: muted, words(face.kind)), inner, 4 * unit, 3.1 * unit))
    y += 5 * unit
  }
  let foot = if has-foot { 8 * unit } else { 0mm }
  let room = height - edge - foot - y
  let body = {
    face.texts.map(passage => block(words(passage))).join()
    if face.facts.len() > 0 {
      let fact((label, value)) = box[#text(fill: muted, words(label)) #strong(words(value))]
      block(face.facts.map(fact).join(if face.facts.len() > 4 or face.texts.len() > 0 { h(1em, weak: true) } else { linebreak() }))
    }
  }
  context {
    let needed = measure(text(2.8 * unit, body), width: inner - 2 * unit).height
    let art = if face.art == "" { 0mm } else if has-words { calc.min(calc.max(room - needed - 3 * unit, 0.22 * room), 0.58 * room) } else { room }
    if face.art != "" { at(edge, y, image(face.art, width: inner, height: art, fit: "contain")) }
    if has-words {
      let is-long = needed > 0.3 * room
      let aligned = align(if is-long { left + horizon } else { center + horizon }, body)
      at(edge + unit, y + art + unit, fitted(aligned, inner - 2 * unit, room - art - 2 * unit, if is-long { 3.6 * unit } else { 4.2 * unit }))
    } else if face.art == "" {
      at(edge + unit, y, fitted(strong(words(face.title)), inner - 2 * unit, room, if face.title.clusters().len() <= 3 { 26 * unit } else { 10 * unit }, whole-words: face.title))
    }
  }
  let stat(icon, value) = stack(dir: ltr, spacing: unit, image(icon, width: 5 * unit), text(5.5 * unit, strong(value)))
  let corner(side, body) = at(edge + unit, height - edge - 7 * unit, block(width: inner - 2 * unit, height: 7 * unit, align(side + horizon, body)))
  if face.attack != "" { corner(left, stat(data.icons.sword, face.attack)) }
  if face.health != "" { corner(right, stat(data.icons.heart, face.health)) }
  if face.symbol != "" { corner(center, image(face.symbol, width: 5 * unit)) }
}

// Its white rim hides the millimetre by which a printer's two sides may differ.
#let back(face, width, height) = {
  let edge = calc.min(width, height) / 18
  let (inner, tall) = (width - 2 * edge, height - 2 * edge)
  place(center + horizon, block(width: inner, height: tall, radius: edge / 2, clip: true, fill: rgb(face.colour), align(center + horizon, {
    if face.art != "" { image(face.art, width: inner, height: tall, fit: "cover") } else {
      let name = text(fill: white)[#strong(words(face.title))#if face.kind != "" [\ #text(0.7em, words(face.kind))]]
      fitted(name, inner * 0.8, tall * 0.6, width / 10, whole-words: face.title)
    }
  })))
}

#let side(body, flipped: false) = page(margin: 0mm, footer: none, flipped: flipped, body)
#let cards(places, size, stroke) = for (number, x, y) in places {
  let (face, width, height) = (data.faces.at(number), size.at(0) * 1mm, size.at(1) * 1mm)
  let body = if face.is_back { back(face, width, height) } else { front(face, width, height) }
  place(top + left, dx: x * 1mm, dy: y * 1mm, block(width: width, height: height, stroke: stroke, body))
}
#let margins(sheet) = {
  for (x0, y0, x1, y1) in sheet.marks {
    place(top + left, line(start: (x0 * 1mm, y0 * 1mm), end: (x1 * 1mm, y1 * 1mm), stroke: 0.4pt + black))
  }
  place(left + horizon, dx: 4mm, rotate(-90deg, reflow: true, text(6pt, fill: muted, sheet.caption)))
}
#let new-leaf = if data.two_sided { pagebreak(weak: true, to: "odd") }

#flow(data.front)
#if data.values.len() > 0 { pagebreak(weak: true); flow(data.values) }

#for sheet in data.pages {
  new-leaf
  if "board" in sheet {
    let (x, y, width, height) = sheet.window.map(length => length * 1mm)
    let (across, down) = sheet.whole.map(length => length * 1mm)
    let (right, lower) = sheet.offset.map(length => length * 1mm)
    side(flipped: sheet.is_landscape, {
      place(top + left, dx: x, dy: y, block(width: width, height: height, clip: true, {
        place(top + left, dx: -right, dy: -lower, box(width: across, height: down, image(sheet.board, width: across, height: down)))
      }))
      margins(sheet)
    })
  } else {
    side(cards(sheet.fronts, sheet.size, 0.2pt + luma(190)) + margins(sheet))
    if sheet.backs.len() > 0 { side(cards(sheet.backs, sheet.size, none)) }
  }
}

#if data.tracks.rows.len() > 0 {
  new-leaf
  page(margin: (x: (paper-width - 187mm) / 2, y: 14mm), footer: none, {
    heading(level: 2, data.tracks.title)
    text(8.5pt, fill: muted, words(data.tracks.note))
    for track in data.tracks.rows {
      block(breakable: false, above: 5mm, {
        block(below: 2mm, strong(words(track.name)))
        grid(columns: (17mm,) * 11, rows: 17mm, align: center + horizon, ..range(track.low, track.high + 1).map(number => {
          grid.cell(stroke: 0.5pt + muted, fill: if number == track.start { faint }, text(12pt, fill: muted, str(number)))
        }))
      })
    }
  })
}

#for _ in range(data.scores.sheets) {
  let sheet = data.scores
  let count = sheet.headings.len()
  new-leaf
  page(flipped: true, margin: 12mm, footer: none, {
    text(14pt, strong(words(sheet.title)))
    block(text(8.5pt, fill: muted, words(sheet.note)))
    let rows = sheet.games * sheet.seats
    set text(if count > 20 { 5.5pt } else { 8pt })
    table(
      columns: range(count).map(column => if column == sheet.wide { 2fr } else { 1fr }),
      rows: (auto,) + ((paper-width - 64mm) / calc.max(rows, 14),) * rows,
      align: center + horizon,
      inset: (x: 0.3em, y: 0.6em),
      stroke: (_, row) => (rest: 0.4pt + luma(150), top: if row == 0 or calc.rem(row - 1, sheet.seats) == 0 { 1.1pt + ink } else { 0.4pt + luma(150) }),
      table.header(..sheet.headings.map(heading => strong(words(heading)))),
      ..for row in range(rows) {
        let seat = calc.rem(row, sheet.seats)
        let once = if seat == 0 { (table.cell(rowspan: sheet.seats)[],) } else { () }
        once + (text(fill: muted, str(seat + 1)),) + ([],) * (count - 3) + once
      },
    )
  })
}
